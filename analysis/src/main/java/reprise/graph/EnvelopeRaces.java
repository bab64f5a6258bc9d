package reprise.graph;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.HashSet;
import java.util.Set;
import java.util.function.IntToLongFunction;
import reprise.model.RankLog;

/**
 * Finds the envelopes that two threads of a rank used at once, so that nobody can know their order.
 */
final class EnvelopeRaces {
  private EnvelopeRaces() {}

  /** Takes rows in order, and the envelope of each by its index among those. */
  static Set<Long> contested(RankLog log, IntArrayList rows, IntToLongFunction envelopeOf) {
    Set<Long> contested = new HashSet<>();
    var latestUse = new LongIntHashMap();
    for (int use = 0; log.hasThreads() && use < rows.size(); use++) {
      long envelope = envelopeOf.applyAsLong(use);
      int row = rows.get(use);
      int before = latestUse.getOrDefault(envelope, row);
      if (log.thread(before) != log.thread(row) && log.start(row) <= log.end(before)) {
        contested.add(envelope);
      }
      latestUse.put(envelope, row);
    }
    return contested;
  }
}
