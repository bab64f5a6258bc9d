package reprise.flag;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import reprise.graph.CallPath;
import reprise.graph.DetailedGraph;
import reprise.slice.CutGraph;
import reprise.slice.SliceLayout;
import reprise.slice.Stretch;

/** Counts the events of each call path in all slices, and in each set of flagged ones. */
public final class CallPathCounter {
  private static final int MOST_PATHS = 30;

  private final SliceLayout layout;
  private final List<Integer> slices;

  /** The last is all slices. */
  private final List<Set<Integer>> sets;

  private final Map<Long, CallPath> paths = new HashMap<>();
  private final Map<Long, long[]> eventsInSet = new TreeMap<>();

  public CallPathCounter(SliceLayout layout, List<Integer> slices, List<Flagged> flagged) {
    this.layout = layout;
    this.slices = slices;
    sets =
        Stream.concat(flagged.stream().map(Flagged::slices), Stream.of(slices))
            .map(Set::copyOf)
            .toList();
  }

  /** Takes a run that stands for several equal ones. Threads may share a counter. */
  public void add(DetailedGraph run, long runs) {
    CutGraph cut = layout.cut(run);
    long[][] counts = new long[sets.size()][run.paths().size()];
    // Neighbouring slices share the barrier between them, and windows may overlap.
    int[][] countedUpTo = new int[sets.size()][run.graph().ranks()];
    for (int index : slices) {
      Stretch stretch = layout.stretch(cut, index);
      for (int set = 0; set < counts.length; set++) {
        if (sets.get(set).contains(index)) {
          count(run, stretch, countedUpTo[set], runs, counts[set]);
        }
      }
    }
    merge(run.paths(), counts);
  }

  private static void count(
      DetailedGraph run, Stretch stretch, int[] countedUpTo, long runs, long[] counts) {
    for (int rank = 0; rank < countedUpTo.length; rank++) {
      int end = stretch.ends()[rank];
      for (int vertex = Math.max(stretch.starts()[rank], countedUpTo[rank]);
          vertex < end;
          vertex++) {
        counts[run.pathOfVertex()[vertex]] += runs;
      }
      countedUpTo[rank] = Math.max(countedUpTo[rank], end);
    }
  }

  private synchronized void merge(List<CallPath> ofRun, long[][] counts) {
    for (int path = 0; path < ofRun.size(); path++) {
      paths.putIfAbsent(ofRun.get(path).id(), ofRun.get(path));
      long[] total =
          eventsInSet.computeIfAbsent(ofRun.get(path).id(), unused -> new long[sets.size()]);
      for (int set = 0; set < total.length; set++) {
        total[set] += counts[set][path];
      }
    }
  }

  /** Fills in the calls of one of the sets that the counter was made for. */
  public synchronized Flagged complete(Flagged flagged) {
    int set = sets.indexOf(Set.copyOf(flagged.slices()));
    int all = sets.size() - 1;
    double inSet = eventsInSet.values().stream().mapToDouble(events -> events[set]).sum();
    double inAll = eventsInSet.values().stream().mapToDouble(events -> events[all]).sum();
    List<Flagged.PathCount> counts =
        eventsInSet.entrySet().stream()
            .filter(path -> path.getValue()[set] > 0)
            .map(
                entry -> {
                  CallPath path = requireNonNull(paths.get(entry.getKey()));
                  long[] events = entry.getValue();
                  return new Flagged.PathCount(
                      path.function(),
                      path.mpiLaunch(),
                      path.frames(),
                      events[set],
                      (double) events[set] / inSet,
                      events[all],
                      (double) events[all] / inAll);
                })
            .sorted(Comparator.comparingLong(Flagged.PathCount::flaggedEvents).reversed())
            .toList();
    return new Flagged(
        flagged.kernel(),
        flagged.policy(),
        flagged.slices(),
        counts.stream().limit(MOST_PATHS).toList(),
        edges(counts));
  }

  private static List<Flagged.Edge> edges(List<Flagged.PathCount> counts) {
    Map<List<String>, Long> events = new LinkedHashMap<>();
    for (Flagged.PathCount path : counts) {
      List<String> functions =
          Stream.concat(
                  Stream.of(path.mpiFunction()),
                  path.callPath().stream()
                      .map(
                          frame ->
                              frame.function().isEmpty() ? frame.fileName() : frame.function()))
              .toList();
      // Recursion passes an edge many times, but is one event.
      IntStream.range(1, functions.size())
          .mapToObj(i -> List.of(functions.get(i), functions.get(i - 1)))
          .distinct()
          .forEach(edge -> events.merge(edge, path.flaggedEvents(), Long::sum));
    }
    return events.entrySet().stream()
        .map(edge -> new Flagged.Edge(edge.getKey().get(0), edge.getKey().get(1), edge.getValue()))
        .sorted(Comparator.comparingLong(Flagged.Edge::events).reversed())
        .limit(2 * MOST_PATHS)
        .toList();
  }
}
