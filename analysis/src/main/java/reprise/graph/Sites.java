package reprise.graph;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import reprise.model.CallSite;
import reprise.model.MpiFunction;
import reprise.model.MpiLaunch;
import reprise.model.Symbols;

/** What is known of each of a run's call sites, by its number. */
public final class Sites {
  /** The distinct call paths. A compiler may have made several sites of one. */
  final List<CallPath> paths = new ArrayList<>();

  /** The sites at which a profiler calls MPI for itself. */
  final BitSet ofProfiler = new BitSet();

  private final int[] pathOfSite;
  private final long[] functionHashes;
  private final MpiFunction[] functions;

  Sites(List<CallSite> sites, Symbols symbols) {
    pathOfSite = new int[sites.size()];
    var numberOfPath = new LongIntHashMap();
    for (int site = 0; site < sites.size(); site++) {
      var path =
          CallPath.of(
              sites.get(site).function(),
              symbols.pathOf(sites.get(site)),
              sites.get(site).mpiLaunch());
      if (numberOfPath.putIfAbsent(path.id(), paths.size())) {
        paths.add(path);
      }
      pathOfSite[site] = numberOfPath.get(path.id());
      ofProfiler.set(site, symbols.isProfilersOwn(sites.get(site)));
    }
    functionHashes =
        sites.stream()
            .mapToLong(
                site ->
                    Hash.inLaunch(Hash.of(site.function()), MpiLaunch.numberOf(site.mpiLaunch())))
            .toArray();
    functions =
        sites.stream().map(CallSite::function).map(MpiFunction::named).toArray(MpiFunction[]::new);
  }

  public CallPath path(int site) {
    return paths.get(pathOfSite[site]);
  }

  /** Whether a profiler makes the call for itself. */
  public boolean isProfilersOwn(int site) {
    return ofProfiler.get(site);
  }

  public MpiFunction function(int site) {
    return functions[site];
  }

  int pathNumber(int site) {
    return pathOfSite[site];
  }

  long functionHash(int site) {
    return functionHashes[site];
  }
}
