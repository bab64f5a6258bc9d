package reprise.comparison;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reprise.flag.CallPathCounter;
import reprise.flag.Flagged;
import reprise.graph.DetailedGraph;
import reprise.parallel.Parallel;
import reprise.slice.SliceLayout;
import reprise.source.AlignedRun;
import reprise.source.Source;
import reprise.source.SourceFinder;

/**
 * What the runs' models add to the distances.
 *
 * @param seconds when each slice ended in the first run, by its index
 */
record Explanation(
    List<Source> sources, List<Flagged> flagged, Map<Integer, Double> seconds, List<String> notes) {

  private static final long BYTES_FOR_AN_EVENT = 300;

  private record Reading(DetailedGraph details, @Nullable AlignedRun aligned) {}

  /** Reads a few runs at a time. */
  static Explanation of(List<ComparedRun> runs, boolean runsDiffer, CellDistances measured)
      throws IOException {
    List<Flagged> flagged =
        measured.kernels().stream().flatMap(kernel -> kernel.flagged().stream()).toList();
    SliceLayout layout = measured.layout();
    CallPathCounter counter =
        layout != null && flagged.stream().anyMatch(set -> !set.slices().isEmpty())
            ? new CallPathCounter(layout, measured.slices(), flagged)
            : null;
    Map<Long, Long> measuredRuns =
        measured.runs().stream()
            .collect(Collectors.groupingBy(run -> run.execution().events(), Collectors.counting()));
    boolean seeksSources = runsDiffer && runs.get(0).origin().hasModel();
    Set<Long> seen = new HashSet<>();
    List<ComparedRun> candidates =
        runs.stream()
            .filter(run -> seen.add(run.execution().events()))
            .limit(seeksSources || counter != null ? runs.size() : runsDiffer ? 1 : 0)
            .toList();
    List<ComparedRun> examined = ExaminedRuns.among(candidates);
    var finder =
        new SourceFinder(
            examined.stream().mapToLong(run -> run.execution().counts().events()).sum());
    Map<Integer, Double> seconds = new HashMap<>();
    long largest =
        examined.stream().mapToLong(run -> run.execution().counts().events()).max().orElse(0);
    Parallel.inOrder(
        examined,
        largest * BYTES_FOR_AN_EVENT,
        run -> {
          Reading reading = read(run, seeksSources && run.isConclusive());
          if (counter != null) {
            counter.add(reading.details(), measuredRuns.getOrDefault(run.execution().events(), 0L));
          }
          return reading;
        },
        reading -> {
          if (layout != null && seconds.isEmpty()) {
            seconds.putAll(layout.endSeconds(reading.details(), measured.slices()));
          }
          if (reading.aligned() != null) {
            finder.add(reading.aligned());
          }
        });
    return new Explanation(
        finder.sources(),
        counter == null ? flagged : flagged.stream().map(counter::complete).toList(),
        seconds,
        examined.size() == candidates.size()
            ? List.of()
            : List.of(
                "Calls were counted in "
                    + examined.size()
                    + " of the "
                    + candidates.size()
                    + " distinct executions. No other differs at a further call."));
  }

  private static Reading read(ComparedRun run, boolean aligns) throws IOException {
    AlignedRun aligned =
        aligns ? new AlignedRun(run.number(), run.origin().index().timeline()) : null;
    return new Reading(aligned == null ? run.origin().readDetailed() : aligned.details(), aligned);
  }
}
