package reprise.graph;

import com.carrotsearch.hppc.IntLongHashMap;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import reprise.model.Gap;
import reprise.model.MpiLaunch;
import reprise.model.Operation;
import reprise.model.RankLog;
import reprise.model.RunModel;

/** Condenses a run into the digests and gaps that verdicts are drawn from. */
final class ExecutionDigester {
  private ExecutionDigester() {}

  static Execution digest(MatchedRun matched) {
    RunModel run = matched.model;
    MessageMatcher.Matching matching = matched.matching;
    EventGraph graph = matched.graph;
    long inOrder = 0;
    long byThread = 0;
    for (int rank = 0; rank < graph.ranks(); rank++) {
      long digest = 0;
      for (int vertex = graph.firstVertex(rank); vertex < graph.endVertex(rank); vertex++) {
        digest = Hash.of(digest ^ matched.signatures[vertex]);
      }
      inOrder = Hash.of(inOrder, digest);
      byThread =
          Hash.of(
              byThread,
              run.ranks().get(rank).hasThreads()
                  ? digestOfThreads(run.ranks().get(rank), matched, rank)
                  : digest);
    }

    long structure = graph.digest();
    long events = Hash.of(inOrder, structure, matching.digest());
    RankLog first = run.ranks().get(0);
    return new Execution(
        events,
        run.ranks().stream().noneMatch(RankLog::hasThreads)
            ? events
            : Hash.of(byThread, matching.digest()),
        matching.digest(),
        structure,
        new Execution.Counts(
            graph.vertices(),
            matched.messages.sends,
            matching.unmatchedSends(),
            matching.unmatchedReceives()),
        graph.outline(),
        gapsOf(run, matched.messages, matching),
        first.size() == 0 ? 0 : first.epochNanos() + first.end(0),
        IntStream.rangeClosed(MpiLaunch.FIRST, run.lastLaunch())
            .mapToLong(launch -> longestNanosIn(launch, matched.ranks))
            .sum(),
        !run.recordsChoices(),
        valuesOf(run));
  }

  private static long longestNanosIn(int launch, List<RankIndex> ranks) {
    long longest = 0;
    for (RankIndex rank : ranks) {
      int first = rank.firstRowOf(launch);
      int last = rank.firstRowOf(launch + 1) - 1;
      if (first <= last) {
        longest = Math.max(longest, rank.log.start(last) - rank.log.end(first));
      }
    }
    return longest;
  }

  private static Execution.Values valuesOf(RunModel run) {
    long inOrder = 0;
    long inAnyOrder = 0;
    long changedBuffers = 0;
    for (int rank = 0; rank < run.ranks().size(); rank++) {
      RankLog log = run.ranks().get(rank);
      for (int row = 0; row < log.size(); row++) {
        long digests = Hash.pack(log.sentDigest(row), log.resultDigest(row));
        if (digests != 0) {
          inOrder = Hash.of(inOrder ^ digests);
          inAnyOrder += Hash.of(digests);
        }
        changedBuffers += log.operation(row) == Operation.BUFFER_CHANGED ? 1 : 0;
      }
    }
    return new Execution.Values(inOrder, inAnyOrder, changedBuffers);
  }

  /** A sum, since threads are numbered in the order in which they first called. */
  private static long digestOfThreads(RankLog log, MatchedRun matched, int rank) {
    var digests = new IntLongHashMap();
    for (int vertex = matched.graph.firstVertex(rank);
        vertex < matched.graph.endVertex(rank);
        vertex++) {
      int thread = log.thread(matched.rows[vertex]);
      digests.put(thread, Hash.of(digests.get(thread) ^ matched.signatures[vertex]));
    }
    return Arrays.stream(digests.values().toArray()).sum();
  }

  private static List<Gap> gapsOf(
      RunModel run, Messages messages, MessageMatcher.Matching matching) {
    Map<Gap.Reason, Gap> gaps = new EnumMap<>(Gap.Reason.class);
    run.ranks().forEach(log -> log.gaps.forEach(gap -> gaps.merge(gap.reason(), gap, Gap::plus)));
    boolean isWhole = gaps.keySet().stream().allMatch(Gap.Reason::differencesAreReal);
    if (messages.hasConcurrentThreads) {
      gaps.computeIfAbsent(Gap.Reason.CONCURRENT_THREADS, Gap::of);
    }
    if (isWhole && matching.unmatchedReceives() > 0) {
      gaps.computeIfAbsent(Gap.Reason.UNMATCHED_RECEIVE, Gap::of);
    }
    // An open wildcard that took a message leaves one send over.
    if (isWhole && messages.hasUnresolvedPost && matching.unmatchedSends() > 0) {
      gaps.computeIfAbsent(Gap.Reason.UNRESOLVED_WILDCARD, Gap::of);
    }
    return List.copyOf(gaps.values());
  }
}
