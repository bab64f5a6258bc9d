package reprise.model;

import java.util.List;

/**
 * One run, as far as it got. Everything that Reprise says of a run's MPI calls comes from here.
 *
 * @param nanosPerTick the step of its times
 * @param recordsChoices whether it has sends' modes and completions, offered sets and bursts of
 *     polls
 * @param mpiLaunches empty unless it started MPI several times. Each rank then has the rows of one
 *     launch after those of another, and there are as many ranks as the largest launch had.
 */
public record RunModel(
    List<CallSite> sites,
    List<RankLog> ranks,
    List<Position> positions,
    List<RankProcess> processes,
    int nanosPerTick,
    boolean recordsChoices,
    List<MpiLaunch> mpiLaunches) {

  /** The number of its last MPI launch. */
  public int lastLaunch() {
    return ranks.get(0).lastLaunch();
  }

  public int ranksIn(int launch) {
    return ranks.get(0).communicators.get(RankLog.worldOf(launch)).members().length;
  }
}
