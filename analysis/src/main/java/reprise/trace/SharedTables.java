package reprise.trace;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import reprise.model.CallSite;
import reprise.model.RankProcess;

/** The sites and the groups of a run, each held once however many ranks have it. */
final class SharedTables {
  final List<CallSite> sites = new ArrayList<>();
  final List<RankProcess> processes = new ArrayList<>();
  final int[] world;

  private final Map<CallSite, Integer> numberOfSite = new HashMap<>();
  private final Map<IntArrayList, int[]> groups = new HashMap<>();

  SharedTables(int worldSize) {
    world = IntStream.range(0, worldSize).toArray();
  }

  int numberOf(CallSite site) {
    return numberOfSite.computeIfAbsent(
        site,
        unused -> {
          sites.add(site);
          return sites.size() - 1;
        });
  }

  int[] groupOf(IntArrayList members) {
    return groups.computeIfAbsent(members, IntArrayList::toArray);
  }
}
