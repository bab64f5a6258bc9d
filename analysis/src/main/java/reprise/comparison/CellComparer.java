package reprise.comparison;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.graph.AnalysisVersion;
import reprise.graph.Execution;
import reprise.graph.ModelFile;
import reprise.model.Gap;
import reprise.profile.Profile;
import reprise.profile.ProfileTotals;
import reprise.source.CodeFinder;
import reprise.text.Numbers;

/**
 * The kernel stage: compares a cell's runs, and writes the distances, the sources and their
 * summary.
 */
public final class CellComparer {
  private CellComparer() {}

  /**
   * Does one job's part of the slices and of the pairs of runs, and leaves it in {@code shared}.
   */
  public static void compareShare(
      List<ComparedRun> runs, ComparisonSettings settings, Path shared, int part, int parts)
      throws IOException {
    new SharedSlices(shared).fill(runs, settings, part, parts);
    new SharedPairs(shared).fill(ExaminedRuns.among(runs).pairs(), part, parts);
  }

  /** Fills {@code folder}, which must exist. It does what no job has left in {@code shared}. */
  public static void compare(
      List<ComparedRun> runs,
      ComparisonSettings settings,
      CodeFinder code,
      Path shared,
      Path folder)
      throws IOException {
    List<Execution> executions = runs.stream().map(ComparedRun::execution).toList();
    List<Execution> conclusive =
        runs.stream().filter(ComparedRun::isConclusive).map(ComparedRun::execution).toList();
    boolean runsDiffer = ComparedRun.differ(runs);
    CellDistances measured =
        CellDistances.take(
            runs, settings, new SharedSlices(shared), folder.resolve(DistanceFile.NAME));
    Explanation explained = Explanation.of(runs, measured, new SharedPairs(shared));

    List<String> notes = new ArrayList<>(explained.notes());
    if (runsDiffer && explained.sources().isEmpty()) {
      notes.add(
          runs.get(0).origin().hasModel()
              ? "No call could be named as the source."
              : "GraphML does not say what receives asked for, so no source can be named.");
    }
    long oldRuns = executions.stream().filter(Execution::lacksChoices).count();
    if (oldRuns > 0) {
      notes.add(
          "Reprise 0.1.0 traced "
              + Numbers.counted(oldRuns, "run")
              + ", and did not record when sends completed, which requests a wait was offered or"
              + " how often polls failed. Those cannot be searched for races that did not happen,"
              + " or replayed.");
    }
    Map<Gap.Reason, String> gaps = new EnumMap<>(Gap.Reason.class);
    executions.forEach(
        run -> run.gaps().forEach(gap -> gaps.putIfAbsent(gap.reason(), gap.describe())));
    new Comparison(
            Comparison.FORMAT,
            AnalysisVersion.CURRENT,
            runs.size(),
            distinct(executions.stream().map(Execution::events)),
            runsDiffer,
            distinct(conclusive.stream().map(Execution::matching).filter(Objects::nonNull)),
            executions.stream()
                .map(Execution::counts)
                .reduce(Execution.Counts.NONE, Execution.Counts::plus),
            List.copyOf(gaps.values()),
            notes,
            measured.notes(),
            profileOf(runs),
            measured.kernels().stream().map(kernel -> kernel.result(explained.seconds())).toList(),
            explained.flagged(),
            explained.sources().stream().map(code::addTo).toList())
        .write(Views.of(measured.kernels()), folder);
  }

  /** For runs that have no traces. That is no gap if tracing was on, and they started no MPI. */
  public static void skip(int runs, boolean wasTracingOn, Path folder) throws IOException {
    new DistanceFile(folder.resolve(DistanceFile.NAME), new RunSet(new int[0], new int[0])).close();
    Comparison.without(runs, wasTracingOn ? List.of() : List.of("tracing is off"))
        .write(Views.NONE, folder);
  }

  private static @Nullable Profile profileOf(List<ComparedRun> runs) throws IOException {
    ProfileTotals totals =
        runs.isEmpty() ? null : ModelFile.readProfile(runs.get(0).graphFile()).orElse(null);
    if (totals == null) {
      return null;
    }
    for (ComparedRun run : runs.subList(1, runs.size())) {
      ModelFile.readProfile(run.graphFile()).ifPresent(totals::addRun);
    }
    return totals.summary();
  }

  private static int distinct(Stream<Long> digests) {
    return (int) digests.distinct().count();
  }
}
