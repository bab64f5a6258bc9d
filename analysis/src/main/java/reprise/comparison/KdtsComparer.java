package reprise.comparison;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import reprise.files.BadInputException;
import reprise.graph.AnalysisVersion;
import reprise.graph.Execution;
import reprise.kernel.SliceDistances;
import reprise.pickle.Kdts;

/** Summarises the distances that ANACIN-X stored, as the kernel stage does its own. */
public final class KdtsComparer {
  private KdtsComparer() {}

  /** Fills {@code folder}, which must exist. */
  public static void compare(Kdts stored, Analysis analysis, Path folder) throws IOException {
    List<String> notes =
        new ArrayList<>(
            List.of(
                "Only stored distances were read, so executions count as distinct only where a"
                    + " kernel told them apart."));
    int[] numbers =
        analysis
            .chooseRuns(IntStream.rangeClosed(1, stored.runs()).boxed().toList(), notes)
            .stream()
            .mapToInt(Integer::intValue)
            .toArray();
    List<Integer> slices = analysis.chooseSlices(stored.slices(), notes);
    var runs = new RunSet(numbers, IntStream.range(0, numbers.length).toArray());
    List<KernelSeries> kernels = new ArrayList<>();
    try (var out = new DistanceFile(folder.resolve(DistanceFile.NAME), runs)) {
      for (String id : numbers.length < 2 ? List.<String>of() : kernelsOf(stored, analysis)) {
        var series = new KernelSeries(id, runs, ComparisonSettings.of(analysis, List.of(), true));
        for (int slice : slices) {
          series.add(slice, between(stored.matrix(id, slice), numbers), out);
        }
        kernels.add(series);
      }
    }
    int distinct = stored.distinctRuns();
    new Comparison(
            Comparison.FORMAT,
            AnalysisVersion.CURRENT,
            stored.runs(),
            distinct,
            distinct > 1,
            0,
            Execution.Counts.NONE,
            distinct > 1 ? List.of() : List.of("distances of 0 do not prove that runs are alike"),
            notes,
            List.of(),
            null,
            kernels.stream().map(kernel -> kernel.result(stored.endSeconds())).toList(),
            kernels.stream().flatMap(kernel -> kernel.flagged().stream()).toList(),
            List.of())
        .write(Views.of(kernels), folder);
  }

  private static List<String> kernelsOf(Kdts stored, Analysis analysis) {
    if (analysis.slicing() != null) {
      throw new BadInputException(
          stored.file() + " holds distances and no graphs, so it cannot be sliced anew");
    }
    for (String id : analysis.kernels()) {
      if (!stored.kernels().contains(id)) {
        throw new BadInputException(
            stored.file()
                + " has no distances under "
                + id
                + ", only under "
                + String.join(", ", stored.kernels()));
      }
    }
    return analysis.kernels().isEmpty() ? stored.kernels() : analysis.kernels();
  }

  private static SliceDistances between(Kdts.Matrix matrix, int[] numbers) {
    double[] distances = new double[SliceDistances.pairs(numbers.length)];
    for (int a = 0, pair = 0; a < numbers.length; a++) {
      for (int b = 0; b < a; b++) {
        distances[pair++] = matrix.at(numbers[a] - 1, numbers[b] - 1);
      }
    }
    return new SliceDistances(
        IntStream.range(0, numbers.length).toArray(), numbers.length, distances);
  }
}
