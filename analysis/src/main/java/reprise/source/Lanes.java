package reprise.source;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import reprise.graph.CallPath;
import reprise.graph.Hash;

/**
 * Items grouped by rank and call path, each group in order. The n-th of a lane aligns with the n-th
 * of another run's.
 */
final class Lanes {
  private static final IntArrayList NONE = new IntArrayList(0);

  /** The items, by their index, that one rank has at one call path. */
  record Lane(int rank, CallPath path, IntArrayList items) {}

  private final Map<Long, Lane> lanes = new LinkedHashMap<>();

  /** The items must come rank by rank. */
  Lanes(List<CallPath> paths, int size, IntUnaryOperator rankOf, IntUnaryOperator pathOf) {
    var latest = new Lane[paths.size()];
    for (int item = 0; item < size; item++) {
      int rank = rankOf.applyAsInt(item);
      int path = pathOf.applyAsInt(item);
      if (latest[path] == null || latest[path].rank() != rank) {
        latest[path] = new Lane(rank, paths.get(path), new IntArrayList());
        lanes.put(Hash.of(paths.get(path).id(), rank), latest[path]);
      }
      latest[path].items().add(item);
    }
  }

  Collection<Lane> all() {
    return lanes.values();
  }

  IntArrayList items(int rank, CallPath path) {
    Lane lane = lanes.get(Hash.of(path.id(), rank));
    return lane == null ? NONE : lane.items();
  }
}
