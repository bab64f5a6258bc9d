package reprise.graph;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.HashSet;
import java.util.Set;
import reprise.trace.Cursor;

/** The sends or the posts of a rank with threads, to find those whose order nobody can know. */
final class EnvelopeRaces {
  private final LongArrayList threads = new LongArrayList();
  private final LongArrayList starts = new LongArrayList();
  private final LongArrayList ends = new LongArrayList();

  void add(Cursor at) {
    if (at.hasThreads()) {
      threads.add(at.thread());
      starts.add(at.start());
      ends.add(at.end());
    }
  }

  /** Given each one's envelope, returns those that two threads used at the same time. */
  Set<Long> contested(LongArrayList envelopes) {
    Set<Long> contested = new HashSet<>();
    var latestUse = new LongIntHashMap();
    for (int use = 0; use < threads.size(); use++) {
      int before = latestUse.getOrDefault(envelopes.get(use), use);
      if (threads.get(before) != threads.get(use) && starts.get(use) < ends.get(before)) {
        contested.add(envelopes.get(use));
      }
      latestUse.put(envelopes.get(use), use);
    }
    return contested;
  }
}
