package reprise.graph;

import com.carrotsearch.hppc.IntArrayList;
import java.util.List;
import java.util.Set;
import reprise.model.Operation;
import reprise.model.RankLog;

/** Collects the sends and posts of a run's ranks, and matches them. */
final class Messages {
  private static final long UNRESOLVED = 0;

  private final MessageMatcher matcher;
  private final Sites sites;
  private final int[] firstPosts;
  private final int[] postPaths;
  private final long[] postEnvelopes;

  // Of the rank at hand.
  private final IntArrayList sendRows = new IntArrayList();
  private final IntArrayList postRows = new IntArrayList();

  long sends;
  boolean hasUnresolvedPost;
  boolean hasConcurrentThreads;

  Messages(Sites sites, List<RankIndex> ranks) {
    this.sites = sites;
    firstPosts = MatchedRun.starts(ranks, RankIndex::postAt);
    postPaths = new int[firstPosts[ranks.size()]];
    postEnvelopes = new long[postPaths.length];
    int vertices = MatchedRun.starts(ranks, RankIndex::position)[ranks.size()];
    matcher = new MessageMatcher(Math.max(0, vertices - postPaths.length), postPaths.length);
    ranks.forEach(this::add);
  }

  private void add(RankIndex rank) {
    RankLog log = rank.log;
    sendRows.elementsCount = 0;
    postRows.elementsCount = 0;
    int latestProbe = -1;
    for (int row = 0; row < log.size(); row++) {
      Operation operation = log.operation(row);
      if (operation == Operation.PROBE) {
        latestProbe = row;
      } else if (operation.isSend() && rank.counts(row)) {
        sendRows.add(row);
        matcher.send(rank.channel(row), rank.position(row));
      } else if (operation == Operation.POST && rank.counts(row)) {
        // A receive that names what a probe just found is that probe's choice, wildcards included.
        boolean followsProbe = latestProbe >= 0 && namesWhatWasFound(rank, row, latestProbe);
        postRows.add(row);
        postPaths[rank.postAt(row)] = sites.pathNumber(log.site(row));
        postEnvelopes[rank.postAt(row)] = rank.channel(followsProbe ? latestProbe : row);
        latestProbe = followsProbe ? -1 : latestProbe;
      }
    }
    sends += sendRows.size();
    addPosts(rank, postRows);
    hasConcurrentThreads |=
        !EnvelopeRaces.contested(log, sendRows, send -> rank.channel(sendRows.get(send))).isEmpty();
  }

  private static boolean namesWhatWasFound(RankIndex rank, int post, int probe) {
    RankLog log = rank.log;
    int found = probe + 1;
    while (found < post && log.operation(found) != Operation.FOUND) {
      found++;
    }
    return found < post
        && log.communicator(post) == log.communicator(found)
        && log.peer(post) == log.peer(found)
        && (log.tag(post) == log.tag(found) || log.tag(post) == RankLog.WILDCARD);
  }

  private void addPosts(RankIndex rank, IntArrayList rows) {
    int first = rank.postAt(0);
    Set<Long> contested =
        EnvelopeRaces.contested(rank.log, rows, post -> postEnvelopes[first + post]);
    matcher.startRank();
    for (int post = 0; post < rows.size(); post++) {
      long envelope = postEnvelopes[first + post];
      long channel = matchedChannel(rank, rows.get(post));
      hasUnresolvedPost |= channel == UNRESOLVED;
      matcher.post(
          envelope,
          contested.isEmpty() || !contested.contains(envelope),
          channel,
          rank.completionOf(rows.get(post)));
    }
    // A wildcard and a named receive contend only in what they turn out to match.
    Set<Long> contestedChannels =
        EnvelopeRaces.contested(rank.log, rows, post -> matchedChannel(rank, rows.get(post)));
    contestedChannels.remove(UNRESOLVED);
    hasConcurrentThreads |= !contested.isEmpty() || !contestedChannels.isEmpty();
  }

  private static long matchedChannel(RankIndex rank, int post) {
    if (rank.outcomeOf(post) >= 0) {
      return rank.channel(rank.outcomeOf(post));
    }
    boolean isNamed =
        rank.log.peer(post) != RankLog.WILDCARD && rank.log.tag(post) != RankLog.WILDCARD;
    return isNamed ? rank.channel(post) : UNRESOLVED;
  }

  MessageMatcher.Matching match(int vertices) {
    return matcher.match(vertices);
  }

  Timeline.Posts posts(MessageMatcher.Matching matching) {
    return new Timeline.Posts(firstPosts, postPaths, postEnvelopes, matching.sendOfPost());
  }
}
