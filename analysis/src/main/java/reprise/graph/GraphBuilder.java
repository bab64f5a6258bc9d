package reprise.graph;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntArrayList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import reprise.trace.Gap;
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

  private GraphBuilder() {}

  public static RunGraph build(Path traceFile) throws IOException {
    var builder = new GraphBuilder();
    try (TraceFile trace = TraceFile.open(traceFile)) {
      var communicators = new Communicators(trace.ranks());
      for (int rank = 0; rank < trace.ranks(); rank++) {
        var events = new RankEvents(rank, trace.ranks(), communicators);
        trace.read(rank, events);
        builder.add(events);
      }
    }
    return builder.finish();
  }

  private void add(RankEvents rank) {
    int[] numbers = addVertices(rank);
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
      matcher.post(rank.postWishes.get(post), channel, vertex < 0 ? vertex : numbers[vertex]);
    }
    rank.gaps.forEach(this::note);
  }

  /** Returns the graph's number for each of the rank's vertices. */
  private int[] addVertices(RankEvents rank) {
    int first = traits.size();
    int[] numbers = new int[rank.traits.size()];
    for (int vertex = 0; vertex < numbers.length; vertex++) {
      if (!rank.cancelledVertices.get(vertex)) {
        numbers[vertex] = traits.size();
        int start = traits.size() == first ? EventGraph.NO_PROGRAM_EDGE : 0;
        traits.add((byte) (rank.traits.get(vertex) | start));
        eventsDigest = Hash.of(eventsDigest ^ rank.signatures.get(vertex));
      }
    }
    rankStarts.add(traits.size());
    return numbers;
  }

  private RunGraph finish() {
    MessageMatcher.Matching matching = matcher.match();
    if (matching.unmatchedReceives() > 0) {
      note(new Gap(Gap.Reason.UNMATCHED_RECEIVE, ""));
    }
    // An open wildcard that took a message leaves one send over.
    if (hasUnresolvedPost && matching.unmatchedSends() > 0) {
      note(new Gap(Gap.Reason.UNRESOLVED_WILDCARD, ""));
    }
    EventGraph graph =
        EventGraph.of(rankStarts.toArray(), traits.toArray(), matching.links(), new long[0]);
    long structure = graph.digest();
    var counts =
        new Execution.Counts(
            graph.vertices(), sends, matching.unmatchedSends(), matching.unmatchedReceives());
    long events = Hash.of(eventsDigest, structure, matching.digest());
    return new RunGraph(
        new Execution(events, matching.digest(), structure, counts, List.copyOf(gaps.values())),
        graph);
  }

  private void note(Gap gap) {
    gaps.putIfAbsent(gap.reason(), gap);
  }
}
