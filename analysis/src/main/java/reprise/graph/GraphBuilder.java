package reprise.graph;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reprise.profile.ProfileTotals;
import reprise.trace.Gap;
import reprise.trace.Symbols;
import reprise.trace.TraceFile;

/** Builds a run's event graph from its trace. */
public final class GraphBuilder {
  private final ByteArrayList traits = new ByteArrayList();
  private final IntArrayList rankStarts = IntArrayList.from(0);
  private final MessageMatcher matcher = new MessageMatcher();
  private final Map<Gap.Reason, Gap> gaps = new EnumMap<>(Gap.Reason.class);
  private long eventsDigest;
  private long sends;
  private boolean hasUnresolvedPost;

  private boolean hasThreads;
  private long threadsDigest;
  private long longestNanos;
  private long readyEpochNanos;
  private int[] sendOfPost = {};

  private GraphBuilder() {}

  public static RunGraph build(Path traceFile) throws IOException {
    return new GraphBuilder().read(traceFile, null);
  }

  /** Builds the graph together with all that it leaves out. */
  public static Timeline timeline(Path traceFile) throws IOException {
    var builder = new GraphBuilder();
    var timeline = new TimelineBuilder();
    return timeline.finish(builder.read(traceFile, timeline).graph(), builder.sendOfPost);
  }

  /** The symbols beside the trace tell a profiler's own messages from the program's. */
  private RunGraph read(Path traceFile, @Nullable TimelineBuilder timeline) throws IOException {
    Symbols symbols = Symbols.of(requireNonNull(traceFile.toAbsolutePath().getParent()));
    try (TraceFile trace = TraceFile.open(traceFile)) {
      var communicators = new Communicators(trace.ranks());
      var profile = new ProfileTotals(trace.ranks());
      for (int rank = 0; rank < trace.ranks(); rank++) {
        var events = new RankEvents(rank, trace.ranks(), communicators, symbols, profile);
        if (timeline == null) {
          trace.read(rank, events);
          add(events);
        } else {
          var details =
              new RankDetails(events, communicators, site -> timeline.pathOf(site, symbols));
          trace.read(rank, details);
          timeline.add(details, add(events));
        }
        profile.addRank(events.use);
        if (rank == 0) {
          readyEpochNanos = trace.epochNanos(0) + events.initEnd;
        }
      }
      return finish(profile);
    }
  }

  /** Returns the graph's number for each of the rank's vertices. */
  private int[] add(RankEvents rank) {
    int[] numbers = addVertices(rank);
    matcher.startRank();
    Set<Long> contestedWishes = rank.postRaces.contested(rank.postWishes);
    for (int send = 0; send < rank.sendVertices.size(); send++) {
      int vertex = rank.sendVertices.get(send);
      if (!rank.cancelledVertices.get(vertex)) {
        matcher.send(rank.sendChannels.get(send), numbers[vertex]);
        sends++;
      }
    }
    for (int post = 0; post < rank.postVertices.size(); post++) {
      if (rank.cancelledPosts.get(post)) {
        continue;
      }
      long channel = rank.postChannels.get(post);
      int vertex = rank.postVertices.get(post);
      hasUnresolvedPost |= channel == RankEvents.UNRESOLVED;
      long wish = rank.postWishes.get(post);
      matcher.post(
          wish,
          contestedWishes.isEmpty() || !contestedWishes.contains(wish),
          channel,
          vertex < 0 ? vertex : numbers[vertex]);
    }
    rank.gaps.forEach(this::note);
    // A wildcard and a named receive contend only in what they turn out to match.
    Set<Long> contestedChannels = rank.postRaces.contested(rank.postChannels);
    contestedChannels.remove(RankEvents.UNRESOLVED);
    if (!contestedWishes.isEmpty()
        || !contestedChannels.isEmpty()
        || !rank.sendRaces.contested(rank.sendChannels).isEmpty()) {
      note(Gap.of(Gap.Reason.CONCURRENT_THREADS));
    }
    longestNanos = Math.max(longestNanos, rank.finalizeStart - rank.initEnd);
    return numbers;
  }

  /** A cancelled vertex gets the number of the next, and so does the place after the last. */
  private int[] addVertices(RankEvents rank) {
    int first = traits.size();
    long digest = 0;
    var digestOfThread = new LongLongHashMap();
    int[] numbers = new int[rank.traits.size() + 1];
    for (int vertex = 0; vertex < numbers.length; vertex++) {
      numbers[vertex] = traits.size();
      if (vertex < rank.traits.size() && !rank.cancelledVertices.get(vertex)) {
        int start = traits.size() == first ? EventGraph.NO_PROGRAM_EDGE : 0;
        traits.add((byte) (rank.traits.get(vertex) | start));
        digest = Hash.of(digest ^ rank.signatures.get(vertex));
        if (!rank.threads.isEmpty()) {
          long thread = rank.threads.get(vertex);
          digestOfThread.put(
              thread, Hash.of(digestOfThread.get(thread) ^ rank.signatures.get(vertex)));
        }
      }
    }
    eventsDigest = Hash.of(eventsDigest, digest);
    hasThreads |= digestOfThread.size() > 1;
    // A sum, since threads are numbered in the order in which they first called.
    threadsDigest =
        Hash.of(
            threadsDigest,
            digestOfThread.isEmpty()
                ? digest
                : Arrays.stream(digestOfThread.values().toArray()).sum());
    rankStarts.add(traits.size());
    return numbers;
  }

  private RunGraph finish(ProfileTotals profile) {
    MessageMatcher.Matching matching = matcher.match(traits.size());
    sendOfPost = matching.sendOfPost();
    boolean wasCut = gaps.keySet().stream().anyMatch(reason -> !reason.differencesAreReal());
    if (matching.unmatchedReceives() > 0 && !wasCut) {
      note(Gap.of(Gap.Reason.UNMATCHED_RECEIVE));
    }
    // An open wildcard that took a message leaves one send over.
    if (hasUnresolvedPost && matching.unmatchedSends() > 0 && !wasCut) {
      note(Gap.of(Gap.Reason.UNRESOLVED_WILDCARD));
    }
    EventGraph graph =
        EventGraph.ofReceives(rankStarts.toArray(), traits.toArray(), matching.sendOfVertex());
    long structure = graph.digest();
    long events = Hash.of(eventsDigest, structure, matching.digest());
    var execution =
        new Execution(
            events,
            hasThreads ? Hash.of(threadsDigest, matching.digest()) : events,
            matching.digest(),
            structure,
            new Execution.Counts(
                graph.vertices(), sends, matching.unmatchedSends(), matching.unmatchedReceives()),
            List.copyOf(gaps.values()),
            readyEpochNanos,
            longestNanos);
    return new RunGraph(execution, graph, profile);
  }

  private void note(Gap gap) {
    gaps.merge(gap.reason(), gap, Gap::plus);
  }
}
