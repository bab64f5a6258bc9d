package reprise.comparison;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.kernel.Kernel;
import reprise.kernel.SliceDistances;
import reprise.slice.SliceLayout;
import reprise.slice.SlicedRuns;

/**
 * The distances between a cell's runs under every kernel. It holds no graph.
 *
 * @param runs those that were measured
 * @param layout null where fewer than two were
 */
record Measurement(
    List<ComparedRun> runs,
    @Nullable SliceLayout layout,
    List<Integer> slices,
    List<KernelSeries> kernels,
    List<String> notes) {
  static Measurement take(
      List<ComparedRun> all, ComparisonSettings settings, SliceShelf shelf, Path distanceFile)
      throws IOException {
    LoadedRuns loaded = LoadedRuns.of(all, settings);
    SlicedRuns sliced = loaded.sliced();
    List<KernelSeries> kernels = new ArrayList<>();
    try (var out = new DistanceFile(distanceFile, loaded.set())) {
      if (sliced != null) {
        for (Kernel kernel : settings.analysis().kernelsOrDefault()) {
          var series = new KernelSeries(kernel.id(), loaded.set(), settings);
          for (int index : loaded.slices()) {
            series.add(
                index,
                shelf
                    .take(kernel, index)
                    .orElseGet(() -> SliceDistances.compute(sliced, index, kernel)),
                out);
          }
          kernels.add(series);
        }
      }
    }
    return new Measurement(
        loaded.runs(),
        sliced == null ? null : sliced.layout(),
        loaded.slices(),
        kernels,
        loaded.notes());
  }
}
