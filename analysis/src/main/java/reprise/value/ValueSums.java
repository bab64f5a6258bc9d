package reprise.value;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reprise.graph.CallPath;
import reprise.graph.Hash;
import reprise.graph.IndexedRun;
import reprise.graph.RankIndex;
import reprise.model.Operation;
import reprise.model.RankLog;

/**
 * What a run sent at each call path, whichever rank sent it and whenever. Both maps go by the
 * paths' ids.
 *
 * @param results of reductions
 */
public record ValueSums(Map<Long, Long> sent, Map<Long, Long> results, Map<Long, CallPath> paths) {
  public static ValueSums of(IndexedRun run) {
    int sites = run.model().sites().size();
    long[] sent = new long[sites];
    long[] results = new long[sites];
    for (RankIndex rank : run.ranks()) {
      RankLog log = rank.log;
      for (int row = 0; row < log.size(); row++) {
        int start = log.operation(row) == Operation.COMPLETED ? log.reference(row) : row;
        if (rank.counts(start)) {
          sent[log.site(start)] +=
              log.sentDigest(row) == 0 ? 0 : Hash.of((long) log.sentDigest(row));
          results[log.site(start)] +=
              log.resultDigest(row) == 0 ? 0 : Hash.of((long) log.resultDigest(row));
        }
      }
    }
    var sums = new ValueSums(new HashMap<>(), new HashMap<>(), new LinkedHashMap<>());
    for (int site = 0; site < sites; site++) {
      if (sent[site] != 0 || results[site] != 0) {
        CallPath path = run.sites().path(site);
        sums.paths.put(path.id(), path);
        sums.sent.merge(path.id(), sent[site], Long::sum);
        sums.results.merge(path.id(), results[site], Long::sum);
      }
    }
    return sums;
  }

  public Set<Long> pathsThatDifferFrom(ValueSums other) {
    Set<Long> differing = differing(sent, other.sent);
    differing.addAll(resultsThatDifferFrom(other));
    return differing;
  }

  public Set<Long> resultsThatDifferFrom(ValueSums other) {
    return differing(results, other.results);
  }

  private static Set<Long> differing(Map<Long, Long> one, Map<Long, Long> other) {
    return Stream.concat(one.keySet().stream(), other.keySet().stream())
        .filter(path -> !one.getOrDefault(path, 0L).equals(other.getOrDefault(path, 0L)))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
