package reprise.graph;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;

/** Pairs the n-th send on each channel with the n-th receive posted on it. */
final class MessageMatcher {
  private static final int NONE = -1;

  /**
   * The outcome.
   *
   * @param links (receive vertex, send vertex) pairs, packed
   * @param sendOfPost the vertex that each post met, or -1
   * @param digest equal when the same posts met the same sends, in whatever order
   */
  record Matching(
      long[] links, int[] sendOfPost, long digest, int unmatchedSends, int unmatchedReceives) {}

  private final LongArrayList sendChannels = new LongArrayList();
  private final IntArrayList sendVertices = new IntArrayList();
  private final LongArrayList postChannels = new LongArrayList();
  private final LongArrayList postIdentities = new LongArrayList();
  private final IntArrayList postVertices = new IntArrayList();
  private final LongIntHashMap postsByWish = new LongIntHashMap();

  void send(long channel, int vertex) {
    sendChannels.add(channel);
    sendVertices.add(vertex);
  }

  /** Takes posts in posting order. One that never completed has a vertex of -1. */
  void post(long wish, boolean isOrdered, long channel, int vertex) {
    postIdentities.add(Hash.of(wish, isOrdered ? postsByWish.addTo(wish, 1) : 0));
    postChannels.add(channel);
    postVertices.add(vertex);
  }

  Matching match() {
    int sends = sendChannels.size();
    var oldestWaiting = new LongIntHashMap();
    int[] nextOnChannel = new int[sends];
    for (int send = sends - 1; send >= 0; send--) {
      nextOnChannel[send] = oldestWaiting.getOrDefault(sendChannels.get(send), NONE);
      oldestWaiting.put(sendChannels.get(send), send);
    }

    var links = new LongArrayList(sends);
    int[] earlierOnChannel = new int[sends];
    int[] sendOfPost = new int[postChannels.size()];
    long digest = 0;
    int unmatchedSends = sends;
    int unmatchedReceives = 0;
    for (int post = 0; post < postChannels.size(); post++) {
      long channel = postChannels.get(post);
      int vertex = postVertices.get(post);
      int send = oldestWaiting.getOrDefault(channel, NONE);
      sendOfPost[post] = send == NONE ? NONE : sendVertices.get(send);
      if (send == NONE) {
        unmatchedReceives += vertex == NONE ? 0 : 1;
        continue;
      }
      int next = nextOnChannel[send];
      oldestWaiting.put(channel, next);
      if (next != NONE) {
        earlierOnChannel[next] = earlierOnChannel[send] + 1;
      }
      unmatchedSends--;
      digest += Hash.of(postIdentities.get(post), channel, earlierOnChannel[send]);
      if (vertex != NONE) {
        links.add(Hash.pack(vertex, sendVertices.get(send)));
      }
    }
    return new Matching(links.toArray(), sendOfPost, digest, unmatchedSends, unmatchedReceives);
  }
}
