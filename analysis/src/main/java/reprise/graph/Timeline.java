package reprise.graph;

import java.util.BitSet;
import java.util.List;

/**
 * A run's events and choices as its graph numbers them, for finding out why runs differ. Ranks are
 * world ranks. A <em>position</em> is the vertex that a rank came to next. -1 stands for none.
 *
 * @param collectiveParts rank by rank, in order, like wildcards and polls
 * @param threaded the ranks whose events come from several threads
 */
public record Timeline(
    DetailedGraph details,
    Events events,
    Posts posts,
    List<Wildcard> wildcards,
    List<Poll> polls,
    List<CollectivePart> collectiveParts,
    BitSet threaded) {

  /**
   * By vertex.
   *
   * @param signatures a hash of the fields that verdicts compare
   * @param peers the other side, or a collective's root
   * @param posts of a receive
   * @param partners the vertex at a message's other end
   * @param rows in the rank's log
   */
  public record Events(
      long[] signatures,
      long[] communicators,
      int[] peers,
      int[] tags,
      long[] bytes,
      int[] posts,
      int[] partners,
      int[] rows) {}

  /**
   * The posted receives, rank by rank in the order of posting.
   *
   * @param firstOfRank has one more entry, for the end
   * @param envelopes a hash of what each asked for
   * @param sends the vertex that each met
   */
  public record Posts(int[] firstOfRank, int[] paths, long[] envelopes, int[] sends) {}

  /**
   * A receive or probe for any source.
   *
   * @param postedAt a position
   * @param decidedAt the position from which the rank knew the outcome
   * @param post the one that took the message
   * @param laterPosts the first post that came after it
   * @param completion the receive's vertex; none for a probe
   */
  public record Wildcard(
      int rank,
      int row,
      int path,
      int postedAt,
      int decidedAt,
      long communicator,
      int tag,
      int sender,
      int post,
      int laterPosts,
      int completion) {}

  /**
   * A test or probe that can fail, or one request that a call picked from a set.
   *
   * @param key what was asked for, or the request's index
   * @param post the one that took the message that was found
   */
  public record Poll(
      int rank,
      int row,
      int path,
      int position,
      long key,
      Outcome outcome,
      boolean startsCall,
      int post) {
    /** What came of it. */
    public enum Outcome {
      MISSED,
      /** A receive completed, which is the vertex at the poll's position. */
      RECEIVED,
      /** A probe succeeded, or something else than a receive completed. */
      FOUND
    }
  }

  /**
   * One rank's part in a collective call, or in the making of a communicator.
   *
   * @param id the same for all that take part
   * @param entry the last vertex that the others can learn of
   * @param orders whether takers are sure to leave only after givers have entered
   */
  public record CollectivePart(
      long id, int rank, int row, int entry, boolean gives, boolean takes, boolean orders) {}

  public EventGraph graph() {
    return details.graph();
  }
}
