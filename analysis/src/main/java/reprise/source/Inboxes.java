package reprise.source;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reprise.graph.EventGraph;
import reprise.graph.Sorted;
import reprise.graph.Timeline;
import reprise.graph.VertexKind;
import reprise.model.RankLog;

/**
 * The messages that were still on their way to a rank at some moment. A rank is indexed when it is
 * first asked for.
 */
final class Inboxes {
  private static final int NEVER = Integer.MAX_VALUE;

  /** One sender's messages, in the order in which they were taken. */
  private static final class Queue {
    final IntArrayList takenAt = new IntArrayList();

    /** Once it is sealed, the earliest send from each entry on. */
    final IntArrayList sends = new IntArrayList();

    void seal() {
      for (int i = sends.size() - 2; i >= 0; i--) {
        sends.set(i, Math.min(sends.get(i), sends.get(i + 1)));
      }
    }

    int earliestLeftAt(int moment) {
      int first = Sorted.firstAtLeast(0, takenAt.size(), takenAt::get, moment);
      return first < sends.size() ? sends.get(first) : -1;
    }
  }

  private record Envelope(long communicator, int tag) {}

  private final Timeline timeline;
  private final Timeline.Events events;
  private final int[] rankOf;
  private final Map<Integer, Map<Envelope, Map<Integer, Queue>>> byPost = new HashMap<>();
  private final Map<Integer, Map<Envelope, Map<Integer, Queue>>> byCompletion = new HashMap<>();
  private @Nullable Map<Integer, List<Integer>> neverTaken;

  Inboxes(Timeline timeline, int[] rankOf) {
    this.timeline = timeline;
    this.rankOf = rankOf;
    events = timeline.events();
  }

  /**
   * From each other sender, the earliest send that the wildcard could match and no earlier post had
   * taken.
   */
  IntStream rivalsOf(Timeline.Wildcard wildcard) {
    return byPost
        .computeIfAbsent(wildcard.rank(), this::indexPosts)
        .getOrDefault(new Envelope(wildcard.communicator(), wildcard.tag()), Map.of())
        .entrySet()
        .stream()
        .filter(sender -> sender.getKey() != wildcard.sender())
        .mapToInt(sender -> sender.getValue().earliestLeftAt(wildcard.laterPosts()))
        .filter(send -> send >= 0);
  }

  /** The earliest such send whose receive had not completed at a position, or -1. */
  int pendingAt(int position, long communicator, int sender, int tag) {
    Queue queue =
        byCompletion
            .computeIfAbsent(rankOf[position], this::indexCompletions)
            .getOrDefault(new Envelope(communicator, tag), Map.of())
            .get(sender);
    return queue == null ? -1 : queue.earliestLeftAt(position);
  }

  private Map<Envelope, Map<Integer, Queue>> indexPosts(int rank) {
    Timeline.Posts posts = timeline.posts();
    return index(
        rank,
        posts.firstOfRank()[rank],
        posts.firstOfRank()[rank + 1],
        post -> posts.sends()[post]);
  }

  private Map<Envelope, Map<Integer, Queue>> indexCompletions(int rank) {
    EventGraph graph = timeline.graph();
    return index(
        rank,
        graph.firstVertex(rank),
        graph.endVertex(rank),
        vertex -> graph.kind(vertex) == VertexKind.RECEIVE ? events.partners()[vertex] : -1);
  }

  private Map<Envelope, Map<Integer, Queue>> index(
      int rank, int from, int to, IntUnaryOperator sendTakenAt) {
    Map<Envelope, Map<Integer, Queue>> index = new HashMap<>();
    for (int moment = from; moment < to; moment++) {
      if (sendTakenAt.applyAsInt(moment) >= 0) {
        add(index, sendTakenAt.applyAsInt(moment), moment);
      }
    }
    neverTaken().getOrDefault(rank, List.of()).forEach(send -> add(index, send, NEVER));
    index.values().forEach(senders -> senders.values().forEach(Queue::seal));
    return index;
  }

  private void add(Map<Envelope, Map<Integer, Queue>> index, int send, int moment) {
    for (int tag : new int[] {events.tags()[send], RankLog.WILDCARD}) {
      Queue queue =
          index
              .computeIfAbsent(
                  new Envelope(events.communicators()[send], tag), unused -> new TreeMap<>())
              .computeIfAbsent(rankOf[send], unused -> new Queue());
      queue.takenAt.add(moment);
      queue.sends.add(send);
    }
  }

  private Map<Integer, List<Integer>> neverTaken() {
    if (neverTaken == null) {
      var taken = new BitSet();
      Arrays.stream(timeline.posts().sends()).filter(send -> send >= 0).forEach(taken::set);
      neverTaken =
          IntStream.range(0, rankOf.length)
              .filter(
                  vertex -> timeline.graph().kind(vertex) == VertexKind.SEND && !taken.get(vertex))
              .boxed()
              .collect(Collectors.groupingBy(send -> events.peers()[send]));
    }
    return neverTaken;
  }
}
