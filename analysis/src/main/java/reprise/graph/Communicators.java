package reprise.graph;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Gives a communicator the same identity on every rank and in every run. */
final class Communicators {
  /** A communicator; {@code members} are world ranks in its own order. */
  record Known(long identity, int[] members) {}

  private final Known world;

  /** Shared by the ranks, which would otherwise each hold a copy of every member list. */
  private final Map<Long, Known> byIdentity = new HashMap<>();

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
   * members take part in {@code MPI_Comm_create_group}.
   */
  void define(int parent, int[] members) {
    long family = parent < 0 ? 0 : ofRank.get(parent).identity();
    for (int member : members) {
      family = Hash.of(family, member);
    }
    long identity = Hash.of(family, createdByRank.addTo(family, 1));
    ofRank.add(byIdentity.computeIfAbsent(identity, unused -> new Known(identity, members)));
  }

  Known get(int number) {
    return ofRank.get(number);
  }
}
