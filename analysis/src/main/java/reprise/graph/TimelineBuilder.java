package reprise.graph;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import reprise.trace.CallSite;
import reprise.trace.Symbols;

/**
 * Joins the ranks' details into a timeline, in the graph's numbering and without what was
 * cancelled.
 */
final class TimelineBuilder {
  private final List<CallPath> paths = new ArrayList<>();
  private final LongIntHashMap numberOfPath = new LongIntHashMap();
  private final Map<CallSite, Integer> numberOfSite = new HashMap<>();
  private final List<RankDetails> ranks = new ArrayList<>();
  private final List<int[]> numbersOfRank = new ArrayList<>();

  private final IntArrayList firstPosts = IntArrayList.from(0);
  private final IntArrayList postPaths = new IntArrayList();
  private final LongArrayList postWishes = new LongArrayList();
  private final IntArrayList postVertices = new IntArrayList();
  private final List<Timeline.Wildcard> wildcards = new ArrayList<>();
  private final List<Timeline.Poll> polls = new ArrayList<>();
  private final List<Timeline.Meeting> meetings = new ArrayList<>();
  private final BitSet threaded = new BitSet();

  int pathOf(CallSite site, Symbols symbols) {
    return numberOfSite.computeIfAbsent(
        site,
        unused -> {
          var path = CallPath.of(site.function(), symbols.pathOf(site));
          if (numberOfPath.putIfAbsent(path.id(), paths.size())) {
            paths.add(path);
          }
          return numberOfPath.get(path.id());
        });
  }

  /** Takes the graph's number for each of the rank's vertices. */
  void add(RankDetails rank, int[] numbers) {
    ranks.add(rank);
    numbersOfRank.add(numbers);
    threaded.set(rank.events.rank, rank.hasThreads);
    var posts = new PostNumbers(rank, numbers);
    rank.choices.forEach(choice -> addWildcard(rank, choice, numbers, posts));
    for (RankDetails.Ask ask : rank.asks) {
      polls.add(
          new Timeline.Poll(
              rank.events.rank,
              ask.path(),
              numbers[ask.position()],
              ask.key(),
              ask.outcome(),
              ask.startsCall(),
              posts.taker(ask.post(), ask.found())));
    }
    for (Timeline.Meeting meeting : rank.meetings) {
      meetings.add(
          new Timeline.Meeting(
              meeting.id(),
              numbers[meeting.entry()] - 1,
              meeting.gives(),
              meeting.takes(),
              meeting.orders()));
    }
  }

  private void addWildcard(
      RankDetails rank, RankDetails.Choice choice, int[] numbers, PostNumbers posts) {
    int own = choice.isProbe() ? -1 : rank.events.postVertices.get(choice.post());
    int completion = own < 0 ? -1 : numbers[own];
    int position = numbers[choice.position()];
    // A matched probe is a post that knows its message at once.
    boolean knowsAtOnce = choice.isProbe() || paths.get(choice.path()).function().endsWith("probe");
    wildcards.add(
        new Timeline.Wildcard(
            rank.events.rank,
            choice.path(),
            position,
            knowsAtOnce ? position : completion >= 0 ? completion : numbers[numbers.length - 1] - 1,
            choice.communicator(),
            choice.tag(),
            choice.isProbe() ? choice.sender() : rank.postSenders.get(choice.post()),
            posts.taker(choice.post(), choice.found()),
            posts.numbers[choice.isProbe() ? choice.post() : choice.post() + 1],
            completion));
  }

  /** Adds a rank's posts, and knows the timeline's number for each. */
  private final class PostNumbers {
    final int[] numbers;
    private final RankEvents events;
    private final LongObjectHashMap<IntArrayList> postsOfChannel = new LongObjectHashMap<>();

    PostNumbers(RankDetails rank, int[] vertexNumbers) {
      events = rank.events;
      numbers = new int[rank.postPaths.size() + 1];
      for (int post = 0; post < rank.postPaths.size(); post++) {
        numbers[post] = postPaths.size();
        if (!events.cancelledPosts.get(post)) {
          int vertex = events.postVertices.get(post);
          postPaths.add(rank.postPaths.get(post));
          postWishes.add(events.postWishes.get(post));
          postVertices.add(vertex < 0 ? -1 : vertexNumbers[vertex]);
        }
      }
      numbers[numbers.length - 1] = postPaths.size();
      firstPosts.add(postPaths.size());
    }

    /** The post itself, or, given the channel that a probe found, the first on it from there. */
    int taker(int post, long found) {
      if (found == RankEvents.UNRESOLVED) {
        return post < 0 || events.cancelledPosts.get(post) ? -1 : numbers[post];
      }
      if (post < events.postChannels.size() && events.postChannels.get(post) == found) {
        return taker(post, RankEvents.UNRESOLVED);
      }
      IntArrayList candidates = postsOn(found);
      int next = Sorted.firstAtLeast(0, candidates.size(), candidates::get, post);
      return next < candidates.size() ? taker(candidates.get(next), RankEvents.UNRESOLVED) : -1;
    }

    private IntArrayList postsOn(long channel) {
      if (postsOfChannel.isEmpty()) {
        for (int post = 0; post < events.postChannels.size(); post++) {
          postsOfChannel.putIfAbsent(events.postChannels.get(post), new IntArrayList(1));
          postsOfChannel.get(events.postChannels.get(post)).add(post);
        }
      }
      return postsOfChannel.getOrDefault(channel, new IntArrayList(0));
    }
  }

  Timeline finish(EventGraph graph, int[] sendOfPost) {
    int size = graph.vertices();
    int[] pathOfVertex = new int[size];
    long[] wallNanos = new long[size];
    var events =
        new Timeline.Events(
            new long[size],
            new long[size],
            new int[size],
            new int[size],
            new long[size],
            new int[size],
            new int[size]);
    for (RankDetails rank : ranks) {
      int[] numbers = numbersOfRank.get(rank.events.rank);
      for (int own = 0; own < rank.paths.size(); own++) {
        if (!rank.events.cancelledVertices.get(own)) {
          int vertex = numbers[own];
          pathOfVertex[vertex] = rank.paths.get(own);
          wallNanos[vertex] = rank.wallNanos.get(own);
          events.signatures()[vertex] = rank.events.signatures.get(own);
          events.communicators()[vertex] = rank.communicators.get(own);
          events.peers()[vertex] = rank.peers.get(own);
          events.tags()[vertex] = rank.tags.get(own);
          events.bytes()[vertex] = rank.bytes.get(own);
        }
      }
    }
    linkMessages(graph, events);
    return new Timeline(
        DetailedGraph.of(graph, paths, pathOfVertex, wallNanos),
        events,
        new Timeline.Posts(
            firstPosts.toArray(), postPaths.toArray(), postWishes.toArray(), sendOfPost),
        wildcards,
        polls,
        meetings,
        threaded);
  }

  private void linkMessages(EventGraph graph, Timeline.Events events) {
    Arrays.fill(events.partners(), -1);
    for (int link = 0; link < graph.links(); link++) {
      events.partners()[graph.source(link)] = graph.target(link);
      events.partners()[graph.target(link)] = graph.source(link);
    }
    Arrays.fill(events.posts(), -1);
    for (int post = 0; post < postVertices.size(); post++) {
      if (postVertices.get(post) >= 0) {
        events.posts()[postVertices.get(post)] = post;
      }
    }
  }
}
