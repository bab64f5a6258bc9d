package reprise.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.carrotsearch.hppc.IntArrayList;
import java.util.List;
import reprise.graph.CallPath;
import reprise.graph.Sorted;
import reprise.graph.Timeline;
import reprise.graph.VertexKind;

/** Finds the ranks that differ by themselves, with no differing event in their causal past. */
final class ProgramCheck {
  private ProgramCheck() {}

  /** Wildcards and polls must have been compared. */
  static void compare(Side a, Causality.Reach inA, Side b, Causality.Reach inB, Suspects suspects) {
    for (int rank = 0; rank < a.firstDiffering.length; rank++) {
      if ((a.differsOn(rank) || b.differsOn(rank))
          && pollsBeforeDifference(a, rank).equals(pollsBeforeDifference(b, rank))
          && isUnprompted(a, inA, rank)
          && isUnprompted(b, inB, rank)) {
        accuseIfSurplus(a, b, rank, suspects);
        accuseIfSurplus(b, a, rank, suspects);
      }
    }
    count(a, b, suspects);
  }

  /** A rank that has found something else just before goes on otherwise for that reason. */
  private static List<Long> pollsBeforeDifference(Side side, int rank) {
    List<Timeline.Poll> polls = side.run.timeline.polls();
    int position = side.firstDiffering[rank];
    return polls
        .subList(
            Sorted.firstAtLeast(0, polls.size(), at -> polls.get(at).position(), position),
            polls.size())
        .stream()
        .takeWhile(poll -> poll.position() == position && poll.rank() == rank)
        .filter(poll -> poll.outcome() != Timeline.Poll.Outcome.MISSED)
        .map(poll -> side.run.details().paths().get(poll.path()).id())
        .toList();
  }

  private static boolean isUnprompted(Side side, Causality.Reach reach, int rank) {
    int vertex = side.firstDiffering[rank];
    if (!side.differsOn(rank)) {
      return true;
    }
    boolean isReceive = side.run.graph.kind(vertex) == VertexKind.RECEIVE;
    return vertex < reach.from()[rank]
        && vertex < (isReceive ? side.firstPostedChoice : side.firstChoice)[rank];
  }

  /** Where one run makes a call that the other skips, the call that follows it is innocent. */
  private static void accuseIfSurplus(Side side, Side other, int rank, Suspects suspects) {
    if (!side.differsOn(rank)) {
      return;
    }
    CallPath own = side.run.path(side.firstDiffering[rank]);
    CallPath others = other.differsOn(rank) ? other.run.path(other.firstDiffering[rank]) : own;
    boolean ownVaries = countVaries(own, side, other, rank);
    boolean othersVaries = countVaries(others, side, other, rank);
    if (own.id() == others.id() || (ownVaries && !othersVaries)) {
      accuse(side, other, rank, suspects, 0);
    } else if (ownVaries == othersVaries && seemsInserted(side, other, rank, ownVaries)) {
      accuse(side, other, rank, suspects, others.id());
    }
  }

  /**
   * All ranks must make a collective call, so one that is always made as often is the fixed point.
   */
  private static boolean seemsInserted(Side side, Side other, int rank, boolean countsVary) {
    int own = side.firstDiffering[rank];
    int others = other.firstDiffering[rank];
    if (!countsVary && side.run.isMessage(own) != other.run.isMessage(others)) {
      return side.run.isMessage(own);
    }
    return distanceTo(other.run.path(others), side, rank)
        <= distanceTo(side.run.path(own), other, rank);
  }

  private static boolean countVaries(CallPath path, Side a, Side b, int rank) {
    return a.run.eventLanes.items(rank, path).size() != b.run.eventLanes.items(rank, path).size();
  }

  /** How many events after its first difference the rank comes to a call path. */
  private static int distanceTo(CallPath path, Side side, int rank) {
    IntArrayList vertices = side.run.eventLanes.items(rank, path);
    int next = Sorted.firstAtLeast(0, vertices.size(), vertices::get, side.firstDiffering[rank]);
    return next < vertices.size()
        ? vertices.get(next) - side.firstDiffering[rank]
        : Integer.MAX_VALUE;
  }

  private static void accuse(Side side, Side other, int rank, Suspects suspects, long alternative) {
    int vertex = side.firstDiffering[rank];
    int counterpart = other.differsOn(rank) ? other.firstDiffering[rank] : -1;
    CallPath path = side.run.path(vertex);
    int post = side.run.events.posts()[vertex];
    int otherPost = counterpart < 0 ? -1 : other.run.events.posts()[counterpart];
    // If both wait for their n-th post, it was posted differently; else they wait in another order.
    boolean isPostedOtherwise =
        post >= 0
            && otherPost >= 0
            && post - side.run.timeline.posts().firstOfRank()[rank]
                == otherPost - other.run.timeline.posts().firstOfRank()[rank];
    Suspect suspect =
        suspects.of(isPostedOtherwise ? side.run.pathOfPost(post) : path, Source.Cause.PROGRAM);
    if (suspect.proof == null || (suspect.alternative != 0 && alternative == 0)) {
      suspect.alternative = alternative;
      suspect.proof =
          new PairFindings.Proof(
              Examples.ofEvents(rank, side.run, vertex, other.run, counterpart),
              isPostedOtherwise ? path : null,
              List.of());
    }
    side.noteCause(vertex, suspect);
  }

  /** A call that is known to vary by itself is to blame wherever it differs. */
  private static void count(Side a, Side b, Suspects suspects) {
    for (Suspect suspect : suspects.proven(Source.Cause.PROGRAM)) {
      CallPath path = requireNonNullElse(requireNonNull(suspect.proof).completedAt(), suspect.path);
      for (int rank = 0; rank < a.firstDiffering.length; rank++) {
        IntArrayList inA = a.run.eventLanes.items(rank, path);
        IntArrayList inB = b.run.eventLanes.items(rank, path);
        suspect.calls += Math.max(inA.size(), inB.size());
        suspect.varied += Math.max(claim(a, inA, suspect), claim(b, inB, suspect));
      }
    }
  }

  private static int claim(Side side, IntArrayList vertices, Suspect suspect) {
    int claimed = 0;
    for (var vertex : vertices) {
      if (side.differing.get(vertex.value)) {
        side.causes[vertex.value] = requireNonNullElse(side.causes[vertex.value], suspect);
        claimed++;
      }
    }
    return claimed;
  }
}
