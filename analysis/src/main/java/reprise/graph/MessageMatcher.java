package reprise.graph;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Arrays;

/** Pairs the n-th send on each channel with the n-th receive posted on it. */
final class MessageMatcher {
  private static final int NONE = -1;

  /**
   * The outcome. Sends are vertices, and -1 is none.
   *
   * @param digest equal when the same posts met the same sends, in whatever order
   */
  record Matching(
      int[] sendOfVertex,
      int[] sendOfPost,
      long digest,
      int unmatchedSends,
      int unmatchedReceives) {}

  private final LongArrayList sendChannels;
  private final IntArrayList sendVertices;
  private final LongArrayList postChannels;
  private final LongArrayList postIdentities;
  private final IntArrayList postVertices;

  /** An envelope names its rank, so a small table serves one rank after another. */
  private final LongIntHashMap postsByEnvelope = new LongIntHashMap();

  MessageMatcher(int expectedSends, int posts) {
    sendChannels = new LongArrayList(expectedSends);
    sendVertices = new IntArrayList(expectedSends);
    postChannels = new LongArrayList(posts);
    postIdentities = new LongArrayList(posts);
    postVertices = new IntArrayList(posts);
  }

  void startRank() {
    postsByEnvelope.clear();
  }

  void send(long channel, int vertex) {
    sendChannels.add(channel);
    sendVertices.add(vertex);
  }

  /** Takes posts in posting order. One that never completed has a vertex of -1. */
  void post(long envelope, boolean isOrdered, long channel, int vertex) {
    postIdentities.add(Hash.extend(envelope, isOrdered ? postsByEnvelope.addTo(envelope, 1) : 0));
    postChannels.add(channel);
    postVertices.add(vertex);
  }

  Matching match(int vertices) {
    int sends = sendChannels.size();
    var oldestWaiting = new LongIntHashMap();
    int[] nextOnChannel = new int[sends];
    for (int send = sends - 1; send >= 0; send--) {
      // One more than the send, since 0 is what the table gives for none.
      nextOnChannel[send] = oldestWaiting.put(sendChannels.get(send), send + 1) - 1;
    }

    int[] sendOfVertex = new int[vertices];
    int[] sendOfPost = new int[postChannels.size()];
    Arrays.fill(sendOfVertex, NONE);
    Arrays.fill(sendOfPost, NONE);
    int[] earlierOnChannel = new int[sends];
    long digest = 0;
    int unmatchedSends = sends;
    int unmatchedReceives = 0;
    for (int post = 0; post < sendOfPost.length; post++) {
      long channel = postChannels.get(post);
      int vertex = postVertices.get(post);
      int slot = oldestWaiting.indexOf(channel);
      int send = slot < 0 ? NONE : oldestWaiting.indexGet(slot) - 1;
      if (send == NONE) {
        unmatchedReceives += vertex == NONE ? 0 : 1;
        continue;
      }
      int next = nextOnChannel[send];
      oldestWaiting.indexReplace(slot, next + 1);
      if (next != NONE) {
        earlierOnChannel[next] = earlierOnChannel[send] + 1;
      }
      unmatchedSends--;
      digest += Hash.extend(postIdentities.get(post), channel + earlierOnChannel[send]);
      sendOfPost[post] = sendVertices.get(send);
      if (vertex != NONE) {
        sendOfVertex[vertex] = sendOfPost[post];
      }
    }
    return new Matching(sendOfVertex, sendOfPost, digest, unmatchedSends, unmatchedReceives);
  }
}
