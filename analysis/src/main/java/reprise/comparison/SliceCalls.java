package reprise.comparison;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reprise.flag.CallPathCounter;
import reprise.flag.Flagged;
import reprise.graph.DetailedGraph;
import reprise.parallel.Parallel;
import reprise.slice.SliceLayout;

/**
 * Learns from the examined runs which calls lie in the flagged slices, and when each slice ended.
 */
final class SliceCalls {
  private final CellDistances measured;
  private final List<Flagged> flagged;
  private final @Nullable CallPathCounter counter;
  private final Map<Long, Long> runsOfExecution;

  /** The first gives the times. */
  private final List<ComparedRun> needed;

  private final Set<ComparedRun> unread = ConcurrentHashMap.newKeySet();
  private final Map<Integer, Double> seconds = new ConcurrentHashMap<>();

  SliceCalls(CellDistances measured, ExaminedRuns examined) {
    this.measured = measured;
    flagged = measured.kernels().stream().flatMap(kernel -> kernel.flagged().stream()).toList();
    SliceLayout layout = measured.layout();
    counter =
        layout != null && flagged.stream().anyMatch(set -> !set.slices().isEmpty())
            ? new CallPathCounter(layout, measured.slices(), flagged)
            : null;
    runsOfExecution =
        measured.runs().stream()
            .collect(Collectors.groupingBy(run -> run.execution().events(), Collectors.counting()));
    needed =
        counter != null ? examined.runs() : examined.runs().subList(0, examined.differ() ? 1 : 0);
    unread.addAll(needed);
  }

  /** Several threads may call it. */
  void add(ComparedRun run, DetailedGraph details) {
    if (!unread.remove(run)) {
      return;
    }
    if (counter != null) {
      counter.add(details, runsOfExecution.getOrDefault(run.execution().events(), 0L));
    }
    SliceLayout layout = measured.layout();
    if (layout != null && run.equals(needed.get(0))) {
      seconds.putAll(layout.endSeconds(details, measured.slices()));
    }
  }

  void addUnread() throws IOException {
    Parallel.asMemoryAllows(
        List.copyOf(unread),
        ExaminedRuns.bytesForOneOf(needed),
        run -> {
          add(run, run.origin().readDetailed());
          return run;
        });
  }

  List<Flagged> flagged() {
    return counter == null ? flagged : flagged.stream().map(counter::complete).toList();
  }

  /** By the slice's index. */
  Map<Integer, Double> seconds() {
    return seconds;
  }
}
