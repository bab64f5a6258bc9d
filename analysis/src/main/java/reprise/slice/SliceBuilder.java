package reprise.slice;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.stream.IntStream;
import reprise.graph.EventGraph;
import reprise.graph.Sorted;
import reprise.graph.VertexKind;

/**
 * Takes a stretch of each rank, adds the far ends of its messages, and keeps all edges among them.
 */
final class SliceBuilder {
  private static final int OUTSIDE = -1;
  private static final int KINDS = VertexKind.values().length;

  private final EventGraph graph;
  private final int[] starts;
  private final int[] ends;

  /** The slice's number for the first vertex of each rank's stretch; far ends follow the last. */
  private final int[] offsets;

  private final int[] farEnds;
  private final int[] graphVertices;
  private final long[] positions;
  private final IntArrayList edgeSources;
  private final IntArrayList edgeTargets;
  private boolean hasMessage;

  SliceBuilder(EventGraph graph, int[] linksBySource, Stretch stretch, boolean endpoints) {
    this.graph = graph;
    starts = stretch.starts();
    ends = stretch.ends();
    offsets = new int[starts.length + 1];
    for (int rank = 0; rank < starts.length; rank++) {
      offsets[rank + 1] = offsets[rank] + ends[rank] - starts[rank];
    }
    farEnds = endpoints ? findFarEnds(linksBySource) : new int[0];
    graphVertices = new int[offsets[starts.length] + farEnds.length];
    positions = new long[graphVertices.length];
    edgeSources = new IntArrayList(graphVertices.length * 3 / 2);
    edgeTargets = new IntArrayList(graphVertices.length * 3 / 2);
  }

  Slice build() {
    for (int rank = 0; rank < starts.length; rank++) {
      add(rank, starts[rank], ends[rank], offsets[rank], 0);
    }
    // Far ends get negative indices, so that none shares a label with a vertex of the stretch.
    int index = 0;
    for (int i = 0; i < farEnds.length; i++) {
      int rank = graph.rankOf(farEnds[i]);
      index = i > 0 && farEnds[i - 1] >= graph.firstVertex(rank) ? index - 1 : -1;
      add(rank, farEnds[i], farEnds[i] + 1, offsets[starts.length] + i, index);
    }
    return new Slice(
        graphVertices, positions, edgeSources.toArray(), edgeTargets.toArray(), hasMessage);
  }

  /** Adds consecutive vertices of one rank, with the edges that lead to them. */
  private void add(int rank, int start, int end, int firstNumber, int firstIndex) {
    for (int vertex = start; vertex < end; vertex++) {
      int number = firstNumber + vertex - start;
      VertexKind kind = graph.kind(vertex);
      graphVertices[number] = vertex;
      positions[number] =
          (((long) rank << Integer.SIZE) + firstIndex + vertex - start) * KINDS + kind.ordinal();
      hasMessage |= kind == VertexKind.SEND || kind == VertexKind.RECEIVE;
      if (graph.followsPrevious(vertex)) {
        connect(vertex > start ? number - 1 : numberOf(vertex - 1), number);
      }
    }
    for (int link = graph.firstLinkTo(start);
        link < graph.links() && graph.target(link) < end;
        link++) {
      connect(numberOf(graph.source(link)), firstNumber + graph.target(link) - start);
    }
  }

  private void connect(int source, int target) {
    if (source != OUTSIDE) {
      edgeSources.add(source);
      edgeTargets.add(target);
    }
  }

  private int[] findFarEnds(int[] linksBySource) {
    IntStream.Builder found = IntStream.builder();
    for (int rank = 0; rank < starts.length; rank++) {
      for (int link = graph.firstLinkTo(starts[rank]);
          link < graph.links() && graph.target(link) < ends[rank];
          link++) {
        if (numberInStretch(graph.source(link)) == OUTSIDE) {
          found.add(graph.source(link));
        }
      }
      int first =
          Sorted.firstAtLeast(0, graph.links(), i -> graph.source(linksBySource[i]), starts[rank]);
      for (int i = first; i < graph.links() && graph.source(linksBySource[i]) < ends[rank]; i++) {
        if (numberInStretch(graph.target(linksBySource[i])) == OUTSIDE) {
          found.add(graph.target(linksBySource[i]));
        }
      }
    }
    return found.build().sorted().distinct().toArray();
  }

  private int numberInStretch(int vertex) {
    int rank = graph.rankOf(vertex);
    return vertex >= starts[rank] && vertex < ends[rank]
        ? offsets[rank] + vertex - starts[rank]
        : OUTSIDE;
  }

  private int numberOf(int vertex) {
    int number = numberInStretch(vertex);
    if (number != OUTSIDE) {
      return number;
    }
    int far = Arrays.binarySearch(farEnds, vertex);
    return far < 0 ? OUTSIDE : offsets[starts.length] + far;
  }
}
