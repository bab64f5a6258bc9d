package reprise.source;

import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a pair, with what is found of how it differs from the other. Arrays are by rank,
 * unless they say otherwise.
 */
final class Side {
  final AlignedRun run;

  /** The first vertex that differs, or the rank's end. */
  final int[] firstDiffering;

  /** The first position at which the rank knew of a wildcard or poll that came out otherwise. */
  final int[] firstChoice;

  /**
   * The first position at which such a wildcard was posted, which can take a named receive's
   * message.
   */
  final int[] firstPostedChoice;

  /**
   * The vertices that differ from the one of the same rank, call path and occurrence, or have none.
   */
  final BitSet differing = new BitSet();

  /** By vertex: the source that varied right there. */
  final @Nullable Suspect[] causes;

  Side(AlignedRun run) {
    this.run = run;
    firstDiffering = IntStream.range(0, run.graph.ranks()).map(run.graph::endVertex).toArray();
    firstChoice = firstDiffering.clone();
    firstPostedChoice = firstDiffering.clone();
    causes = new Suspect[run.graph.vertices()];
  }

  void noteChoice(int rank, int postedAt, int decidedAt) {
    firstPostedChoice[rank] = Math.min(firstPostedChoice[rank], postedAt);
    firstChoice[rank] = Math.min(firstChoice[rank], decidedAt);
  }

  void noteCause(int vertex, Suspect source) {
    causes[vertex] = source;
    differing.set(vertex);
  }

  boolean differsOn(int rank) {
    return firstDiffering[rank] < run.graph.endVertex(rank);
  }
}
