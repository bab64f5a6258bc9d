package reprise.timeline;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.List;
import reprise.graph.CallPath;

/** Numbers call paths alike for both runs of a pair. */
final class CallTable {
  final List<CallPath> paths = new ArrayList<>();
  private final LongIntHashMap numbers = new LongIntHashMap();

  int numberOf(CallPath path) {
    if (numbers.putIfAbsent(path.id(), paths.size())) {
      paths.add(path);
    }
    return numbers.get(path.id());
  }
}
