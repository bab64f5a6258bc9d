package reprise.viewer;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import reprise.graph.IndexedRun;
import reprise.model.RankLog;

/**
 * One MPI call, in nanoseconds since the run's first rank entered MPI_Init. Viewers need calls that
 * neither touch nor take no time, so the times may be a few nanoseconds off.
 */
record TimedCall(int site, int[] rows, long start, long end) {
  /**
   * The calls of each of a rank's threads. One that never returned lasts until {@code endOfRun}.
   */
  static Map<Integer, List<TimedCall>> byThread(RankLog log, long offset, long endOfRun) {
    Map<Integer, List<IntArrayList>> rowsByThread = new TreeMap<>();
    for (int row = 0; row < log.size(); row++) {
      List<IntArrayList> calls =
          rowsByThread.computeIfAbsent(log.thread(row), unused -> new ArrayList<>());
      if (log.startsCall(row)) {
        calls.add(new IntArrayList(2));
      }
      if (!calls.isEmpty()) {
        calls.get(calls.size() - 1).add(row);
      }
    }
    Map<Integer, List<TimedCall>> byThread = new TreeMap<>();
    rowsByThread.forEach(
        (thread, calls) -> {
          List<TimedCall> timed = new ArrayList<>();
          long latest = 0;
          for (IntArrayList rows : calls) {
            int first = rows.get(0);
            long start = Math.max(latest + 1, offset + log.start(first));
            latest =
                Math.max(
                    start + 2, first < log.firstPending() ? offset + log.end(first) : endOfRun);
            timed.add(new TimedCall(log.site(first), rows.toArray(), start, latest));
          }
          byThread.put(thread, timed);
        });
    return byThread;
  }

  static long endOf(IndexedRun run, long[] offsets) {
    return run.ranks().stream()
        .filter(rank -> rank.log.size() > 0)
        .mapToLong(rank -> offsets[rank.rank] + rank.log.end(rank.log.size() - 1))
        .max()
        .orElse(0);
  }
}
