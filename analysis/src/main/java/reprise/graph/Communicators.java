package reprise.graph;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Arrays;
import java.util.IdentityHashMap;
import reprise.model.MpiLaunch;
import reprise.model.RankLog;

/** Gives a communicator the same identity on every rank and in every run. */
final class Communicators {
  private final IdentityHashMap<int[], Long> hashOfGroup = new IdentityHashMap<>();

  /**
   * By the rank's own numbers. Creations are counted for each parent and member list, not for each
   * parent, because only the members take part in {@code MPI_Comm_create_group}. A sum is the same
   * from either side.
   */
  long[] identitiesOn(int rank, RankLog log) {
    long[] identities = new long[log.communicators.size()];
    for (int launch = MpiLaunch.FIRST; launch <= log.lastLaunch(); launch++) {
      int world = RankLog.worldOf(launch);
      identities[world] = Hash.inLaunch(Hash.of("world"), launch);
      identities[world + 1] = Hash.inLaunch(Hash.of(Hash.of("self"), rank), launch);
    }
    var created = new LongIntHashMap();
    for (int number = log.firstMadeCommunicator(); number < identities.length; number++) {
      RankLog.Communicator made = log.communicators.get(number);
      long family =
          Hash.of(
              made.parent() < 0 ? 0 : identities[made.parent()],
              hashOf(made.members()) + hashOf(made.remote()));
      identities[number] = Hash.of(family, created.addTo(family, 1));
    }
    return identities;
  }

  private long hashOf(int[] group) {
    return hashOfGroup.computeIfAbsent(
        group, members -> Arrays.stream(members).asLongStream().reduce(0, Hash::of));
  }
}
