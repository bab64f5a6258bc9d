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
import reprise.graph.GraphBuilder;
import reprise.slice.SliceLayout;
import reprise.source.AlignedRun;
import reprise.source.Excerpt;
import reprise.source.Source;
import reprise.source.SourceFinder;
import reprise.storage.Parallel;

/**
 * What a second reading of the traces adds to the distances.
 *
 * @param seconds when each slice ended in the first run, by its index
 */
record Explanation(
    List<Source> sources,
    @Nullable Excerpt excerpt,
    List<Flagged> flagged,
    Map<Integer, Double> seconds) {
  private static final long BYTES_FOR_AN_EVENT = 300;

  private record Reading(DetailedGraph details, @Nullable AlignedRun aligned) {}

  /** Reads one run of each distinct execution, a few at a time. */
  static Explanation of(List<ComparedRun> runs, boolean runsDiffer, Measurement measured)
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
    boolean seeksSources = runsDiffer && runs.get(0).origin().isTrace();
    Set<Long> seen = new HashSet<>();
    List<ComparedRun> distinct =
        runs.stream()
            .filter(run -> seen.add(run.execution().events()))
            .limit(seeksSources || counter != null ? runs.size() : runsDiffer ? 1 : 0)
            .toList();
    var finder =
        new SourceFinder(
            distinct.stream().mapToLong(run -> run.execution().counts().events()).sum());
    Map<Integer, Double> seconds = new HashMap<>();
    long largest =
        distinct.stream().mapToLong(run -> run.execution().counts().events()).max().orElse(0);
    Parallel.inOrder(
        distinct,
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
        finder.excerpt(),
        counter == null ? flagged : flagged.stream().map(counter::complete).toList(),
        seconds);
  }

  private static Reading read(ComparedRun run, boolean aligns) throws IOException {
    AlignedRun aligned =
        aligns ? new AlignedRun(run.number(), GraphBuilder.timeline(run.origin().path())) : null;
    return new Reading(aligned == null ? run.origin().readDetailed() : aligned.details(), aligned);
  }
}
