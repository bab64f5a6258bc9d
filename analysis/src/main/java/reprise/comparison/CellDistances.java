package reprise.comparison;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
record CellDistances(
    List<ComparedRun> runs,
    @Nullable SliceLayout layout,
    List<Integer> slices,
    List<KernelSeries> kernels,
    List<String> notes) {
  static CellDistances take(
      List<ComparedRun> all, ComparisonSettings settings, SharedSlices shared, Path distanceFile)
      throws IOException {
    ChosenRuns chosen = ChosenRuns.of(all, settings);
    SlicedRuns sliced = chosen.sliced();
    try (var out = new DistanceFile(distanceFile, chosen.set())) {
      if (sliced == null) {
        return new CellDistances(chosen.runs(), null, List.of(), List.of(), chosen.notes());
      }
      Analysis analysis = settings.analysis();
      List<Kernel> kernels = analysis.kernelsOrDefault();
      var own =
          new PackedSlices(
              sliced,
              shared.lackingAmong(PackedSlices.neededIn(sliced.layout(), analysis), kernels),
              kernels);
      List<String> notes = new ArrayList<>(chosen.notes());
      List<Integer> indices =
          analysis.chooseSlices(
              sliced
                  .layout()
                  .candidates()
                  .filter(
                      index -> own.has(index) ? own.isWorthShowing(index) : !shared.isIdle(index))
                  .boxed()
                  .toList(),
              notes);
      List<KernelSeries> measured = new ArrayList<>();
      for (Kernel kernel : kernels) {
        var series = new KernelSeries(kernel.id(), chosen.set(), settings);
        for (int index : indices) {
          Optional<SliceDistances> left = shared.take(kernel, index);
          PackedSlices slices =
              left.isPresent() || own.has(index)
                  ? own
                  : new PackedSlices(sliced, List.of(index), kernels);
          series.add(index, left.orElseGet(() -> slices.measure(kernel, index)), out);
        }
        measured.add(series);
      }
      return new CellDistances(chosen.runs(), sliced.layout(), indices, measured, notes);
    }
  }
}
