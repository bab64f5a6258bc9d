package reprise.graph;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import reprise.model.MpiLaunch;
import reprise.model.RankLog;
import reprise.model.RankProcess;
import reprise.model.RunModel;

/** Puts the times of a run's ranks on one clock. */
public final class RankClocks {
  private RankClocks() {}

  /** What to add to each rank's times, for nanoseconds since the first entered MPI_Init. */
  public static long[] offsetsOf(MatchedRun run) {
    List<RankLog> logs = run.model.ranks();
    long[] offsets = logs.stream().mapToLong(RankLog::epochNanos).toArray();
    alignHosts(run, offsets);
    long first =
        IntStream.range(0, offsets.length)
            .filter(rank -> logs.get(rank).size() > 0)
            .mapToLong(rank -> offsets[rank])
            .min()
            .orElse(0);
    Arrays.setAll(offsets, rank -> logs.get(rank).size() > 0 ? offsets[rank] - first : 0);
    return offsets;
  }

  /** Nodes' clocks differ by more than a message takes, but all leave a barrier at about once. */
  private static void alignHosts(MatchedRun run, long[] offsets) {
    List<RankProcess> processes = List.of();
    EventGraph graph = run.graph;
    Map<String, Long> firstExits = new HashMap<>();
    for (int rank = 0; rank < offsets.length; rank++) {
      OptionalInt barrier =
          IntStream.range(graph.firstVertex(rank), graph.endVertex(rank))
              .filter(graph::synchronisesWorld)
              .findFirst();
      if (barrier.isEmpty()) {
        return;
      }
      int row = run.rows[barrier.getAsInt()];
      if (rank == 0) {
        processes = processesFrom(run.ranks.get(0).launchOf(row), run.model);
      }
      if (processes.size() < offsets.length) {
        return;
      }
      long exit = run.model.ranks().get(rank).end(row);
      firstExits.merge(processes.get(rank).host(), offsets[rank] + exit, Math::min);
    }
    for (int rank = 0; rank < offsets.length; rank++) {
      offsets[rank] -= requireNonNull(firstExits.get(processes.get(rank).host()));
    }
  }

  /** They come launch by launch, and in each rank by rank. */
  private static List<RankProcess> processesFrom(int launch, RunModel run) {
    int earlier = IntStream.range(MpiLaunch.FIRST, launch).map(run::ranksIn).sum();
    return run.processes().stream().skip(earlier).toList();
  }
}
