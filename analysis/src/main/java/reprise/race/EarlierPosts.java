package reprise.race;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import reprise.graph.RankIndex;
import reprise.graph.Sorted;
import reprise.model.Operation;
import reprise.model.RankLog;

/**
 * Receives match in the order of posting, so a message passes the earlier ones only once they are
 * taken.
 */
final class EarlierPosts {
  private final Rows rows;
  private final LongObjectHashMap<IntArrayList> postsByEnvelope = new LongObjectHashMap<>();

  EarlierPosts(Rows rows) {
    this.rows = rows;
    for (int id = 0; id < rows.size(); id++) {
      if (rows.operation(id) == Operation.POST && rows.counts(id)) {
        long envelope = rows.index(id).channel(rows.row(id));
        postsByEnvelope.putIfAbsent(envelope, new IntArrayList(1));
        postsByEnvelope.get(envelope).add(id);
      }
    }
  }

  /** Of each envelope that fits the send, the latest post before a receive or probe. */
  IntArrayList inTheWayOf(int send, int receive) {
    var found = new IntArrayList(2);
    for (int source : new int[] {rows.rank(send), RankLog.WILDCARD}) {
      for (int tag : new int[] {rows.tag(send), RankLog.WILDCARD}) {
        IntArrayList posts =
            postsByEnvelope.get(
                RankIndex.channel(rows.communicator(send), source, rows.rank(receive), tag));
        int earlier = posts == null ? 0 : Sorted.firstAtLeast(0, posts.size(), posts::get, receive);
        if (posts != null && earlier > 0) {
          found.add(posts.get(earlier - 1));
        }
      }
    }
    return found;
  }
}
