package reprise.graph;

import java.util.List;

/**
 * An event graph with each vertex's call path and time, which stored graphs leave to the trace.
 *
 * @param wallNanos since {@code MPI_Init} returned on the vertex's rank; empty if not known
 */
public record DetailedGraph(
    EventGraph graph, List<CallPath> paths, int[] pathOfVertex, long[] wallNanos) {
  /** Threads can record their events a little out of order, so times are made to never fall. */
  static DetailedGraph of(
      EventGraph graph, List<CallPath> paths, int[] pathOfVertex, long[] wallNanos) {
    for (int rank = 0; rank < graph.ranks() && wallNanos.length > 0; rank++) {
      for (int vertex = graph.firstVertex(rank) + 1; vertex < graph.endVertex(rank); vertex++) {
        wallNanos[vertex] = Math.max(wallNanos[vertex], wallNanos[vertex - 1]);
      }
    }
    return new DetailedGraph(graph, paths, pathOfVertex, wallNanos);
  }

  /** For uses that need no details. */
  public static DetailedGraph bare(EventGraph graph) {
    return new DetailedGraph(graph, List.of(), new int[0], new long[0]);
  }

  public CallPath path(int vertex) {
    return paths.get(pathOfVertex[vertex]);
  }
}
