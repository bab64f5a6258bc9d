package reprise.graph;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Arrays;
import java.util.BitSet;
import reprise.model.Operation;
import reprise.model.RankLog;

/**
 * Connects the rows of one rank's log with each other, and with the run's vertices and posts. Rows
 * that were cancelled, or that a profiler added, get neither. -1 stands for none.
 */
public final class RankIndex {
  public final int rank;
  public final RankLog log;

  private final Sites sites;
  private final long[] communicators;
  private final BitSet leftOut = new BitSet();

  /** See {@link #outcomeOf}. */
  private final int[] outcomes;

  // By row, with one more entry for the end.
  private final int[] nextVertex;
  private final int[] nextPost;

  RankIndex(
      int rank, RankLog log, Sites sites, long[] communicators, int firstVertex, int firstPost) {
    this.rank = rank;
    this.log = log;
    this.sites = sites;
    this.communicators = communicators;
    outcomes = new int[log.size()];
    Arrays.fill(outcomes, -1);
    if (findOutcomes()) {
      findTakersOfProbedMessages();
    }

    nextVertex = new int[log.size() + 1];
    nextPost = new int[log.size() + 1];
    nextVertex[0] = firstVertex;
    nextPost[0] = firstPost;
    for (int row = 0; row < log.size(); row++) {
      boolean counts = !leftOut.get(row);
      nextVertex[row + 1] = nextVertex[row] + (counts && makesVertex(log.operation(row)) ? 1 : 0);
      nextPost[row + 1] = nextPost[row] + (counts && log.operation(row) == Operation.POST ? 1 : 0);
    }
  }

  private static boolean makesVertex(Operation operation) {
    return switch (operation) {
      case INIT, FINALIZE, RECEIVED, COLLECTIVE -> true;
      default -> operation.isSend();
    };
  }

  /** Returns whether the rank has probed. */
  private boolean findOutcomes() {
    boolean hasProbed = false;
    for (int row = 0; row < log.size(); row++) {
      Operation operation = log.operation(row);
      switch (operation) {
        case RECEIVED, RESOLVED -> outcomes[log.reference(row)] = row;
        case COMPLETED ->
            outcomes[log.reference(row)] =
                outcomes[log.reference(row)] < 0 ? row : outcomes[log.reference(row)];
        case CANCELLED -> leftOut.set(log.reference(row));
        case FOUND -> hasProbed = true;
        default -> {}
      }
      if (operation.isPartOfCall()
          && operation != Operation.INIT
          && operation != Operation.FINALIZE
          && sites.ofProfiler.get(log.site(row))) {
        leftOut.set(row);
      }
    }
    return hasProbed;
  }

  private void findTakersOfProbedMessages() {
    var nextPostOn = new LongIntHashMap();
    for (int row = log.size() - 1; row >= 0; row--) {
      if (log.operation(row) == Operation.POST && counts(row)) {
        nextPostOn.put(channel(outcomes[row] < 0 ? row : outcomes[row]), row);
      } else if (log.operation(row) == Operation.FOUND) {
        outcomes[row] = nextPostOn.getOrDefault(channel(row), -1);
      }
    }
  }

  /** The number of the row's MPI launch. */
  public int launchOf(int row) {
    return sites.path(log.site(row)).launch();
  }

  /** The first row of that MPI launch or a later one, or else the number of rows. */
  public int firstRowOf(int launch) {
    return Sorted.firstAtLeast(0, log.size(), this::launchOf, launch);
  }

  /** The vertex that belongs to {@link #firstRowOf}, or else the one after the rank's last. */
  public int firstVertexOf(int launch) {
    return position(firstRowOf(launch));
  }

  /** False for a row that was cancelled, or that a profiler added. */
  public boolean counts(int row) {
    return !leftOut.get(row);
  }

  /**
   * For a post, the last row that says what it matched. For a non-blocking send or collective, its
   * completion. For what a probe found, the post that took it.
   */
  public int outcomeOf(int row) {
    return outcomes[row];
  }

  /** The row's vertex, or else the one that the rank comes to next. */
  public int position(int row) {
    return nextVertex[row];
  }

  public boolean isVertex(int row) {
    return nextVertex[row + 1] > nextVertex[row];
  }

  /** The row's post, or else the next. */
  public int postAt(int row) {
    return nextPost[row];
  }

  /** The vertex at which a post's row completed. */
  int completionOf(int row) {
    return outcomes[row] >= 0 && isVertex(outcomes[row]) ? position(outcomes[row]) : -1;
  }

  /** The same on every rank and in every run. */
  public long communicator(int row) {
    // Partitioned messages have tags below the wildcard, and meet no other receive.
    return communicators[log.communicator(row)] + (log.tag(row) < RankLog.WILDCARD ? 1 : 0);
  }

  public long communicatorNumbered(int number) {
    return communicators[number];
  }

  /**
   * A hash of the row's envelope: its communicator, both ends and its tag, any wildcards included.
   * Messages on one such channel cannot overtake each other.
   */
  public long channel(int row) {
    return log.operation(row).isSend()
        ? channel(communicator(row), rank, log.worldPeer(row), log.tag(row))
        : channel(communicator(row), log.worldPeer(row), rank, log.tag(row));
  }

  public static long channel(long communicator, int source, int target, int tag) {
    return Hash.extend(Hash.extend(communicator, Hash.pack(source, target)), tag);
  }
}
