package reprise.graph;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Gives a communicator the same identity on every rank and in every run. */
final class Communicators {
  /**
   * A communicator as one of its ranks sees it.
   *
   * @param peers the world ranks that its own rank numbers mean: the remote group, if it has one
   */
  record Known(long identity, int[] peers) {}

  private final Known world;

  /** Shared by the ranks, which would otherwise each hold a copy of every member list. */
  private final Map<Long, int[]> groups = new HashMap<>();

  private final List<Known> ofRank = new ArrayList<>();
  private final LongIntHashMap createdByRank = new LongIntHashMap();

  Communicators(int worldSize) {
    world = new Known(Hash.of("world"), IntStream.range(0, worldSize).toArray());
  }

  void startRank(int rank) {
    ofRank.clear();
    createdByRank.clear();
    ofRank.add(world);
    ofRank.add(new Known(Hash.of(Hash.of("self"), rank), new int[] {rank}));
  }

  /**
   * Creations are counted for each parent and member list, not for each parent, because only the
   * members take part in {@code MPI_Comm_create_group}. A sum is the same from either side.
   */
  void define(int parent, int[] members, int[] remote) {
    long family =
        Hash.of(parent < 0 ? 0 : ofRank.get(parent).identity(), hashOf(members) + hashOf(remote));
    int[] peers = remote.length > 0 ? remote : members;
    ofRank.add(
        new Known(
            Hash.of(family, createdByRank.addTo(family, 1)),
            groups.computeIfAbsent(hashOf(peers), unused -> peers)));
  }

  private static long hashOf(int[] group) {
    return Arrays.stream(group).asLongStream().reduce(0, Hash::of);
  }

  Known get(int number) {
    return ofRank.get(number);
  }

  Known newest() {
    return ofRank.get(ofRank.size() - 1);
  }
}
