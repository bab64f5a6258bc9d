package reprise.slice;

import java.util.Arrays;
import reprise.graph.Hash;

/**
 * A part of one run's graph. Its vertices are numbered from 0.
 *
 * @param graphVertices the graph's number for each vertex
 * @param positions each vertex's rank, index and kind, as one number
 * @param hasMessage whether it holds a send or a receive
 */
public record Slice(
    int[] graphVertices,
    long[] positions,
    int[] edgeSources,
    int[] edgeTargets,
    boolean hasMessage) {

  /** Equal for slices with the same vertices and edges. */
  long digest() {
    long digest = Arrays.stream(positions).map(Hash::of).sum();
    for (int edge = 0; edge < edgeSources.length; edge++) {
      digest += Hash.of(positions[edgeSources[edge]], positions[edgeTargets[edge]]);
    }
    return digest;
  }
}
