package reprise.graph;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Lamport times: 0 at a rank's first vertex, one more at each, and after the send at a receive. */
final class LogicalClock {
  private static final long NOT_YET = -1;

  private final EventGraph graph;
  private final long[] times;
  private final int[] nextVertex;
  private final int[] nextLink;

  private LogicalClock(EventGraph graph) {
    this.graph = graph;
    times = new long[graph.vertices()];
    Arrays.fill(times, NOT_YET);
    nextVertex = IntStream.range(0, graph.ranks()).map(graph::firstVertex).toArray();
    nextLink = Arrays.stream(nextVertex).map(graph::firstLinkTo).toArray();
  }

  static long[] times(EventGraph graph) {
    var clock = new LogicalClock(graph);
    clock.run();
    return clock.times;
  }

  /** Each rank goes as far as it needs to; one that lacks a send first advances the sender. */
  private void run() {
    var waiting = new IntArrayList();
    var isWaiting = new boolean[graph.ranks()];
    for (int rank = 0; rank < graph.ranks(); rank++) {
      waiting.add(graph.endVertex(rank) - 1);
      while (!waiting.isEmpty()) {
        int goal = waiting.get(waiting.size() - 1);
        if (goal < 0 || times[goal] != NOT_YET) {
          waiting.removeLast();
          if (goal >= 0) {
            isWaiting[graph.rankOf(goal)] = false;
          }
          continue;
        }
        int goalRank = graph.rankOf(goal);
        isWaiting[goalRank] = true;
        int missingSend = advance(goalRank, goal, isWaiting);
        if (missingSend >= 0) {
          waiting.add(missingSend);
        }
      }
    }
  }

  /** Times the rank's vertices up to the goal. Returns the send that stopped it, or -1. */
  private int advance(int rank, int goal, boolean[] isWaiting) {
    for (int vertex = nextVertex[rank]; vertex <= goal; vertex = ++nextVertex[rank]) {
      long latest = vertex == graph.firstVertex(rank) ? NOT_YET : times[vertex - 1];
      int link = nextLink[rank];
      for (; link < graph.links() && graph.target(link) == vertex; link++) {
        int sender = graph.source(link);
        if (graph.kind(vertex) != VertexKind.RECEIVE) {
          continue;
        }
        // A sender that itself waits closes a cycle, which only an incomplete trace can hold.
        if (times[sender] == NOT_YET && !isWaiting[graph.rankOf(sender)]) {
          return sender;
        }
        latest = Math.max(latest, times[sender]);
      }
      nextLink[rank] = link;
      times[vertex] = latest + 1;
    }
    return -1;
  }
}
