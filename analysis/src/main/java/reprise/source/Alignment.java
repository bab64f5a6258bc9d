package reprise.source;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import reprise.graph.VertexKind;

/** Finds the events in which two runs differ. */
final class Alignment {
  private Alignment() {}

  static void align(Side a, Side b) {
    for (int rank = 0; rank < a.run.graph.ranks(); rank++) {
      if (a.run.timeline.threaded().get(rank) || b.run.timeline.threaded().get(rank)) {
        findFirstSurplus(a, b.run, rank);
        findFirstSurplus(b, a.run, rank);
      } else {
        findFirstDifference(a, b, rank);
      }
    }
    markDiffering(a, b.run);
    markDiffering(b, a.run);
  }

  private static void findFirstDifference(Side a, Side b, int rank) {
    int inA = a.run.graph.firstVertex(rank);
    int inB = b.run.graph.firstVertex(rank);
    while (inA < a.firstDiffering[rank]
        && inB < b.firstDiffering[rank]
        && areAlike(a.run, inA, b.run, inB)) {
      inA++;
      inB++;
    }
    a.firstDiffering[rank] = inA;
    b.firstDiffering[rank] = inB;
  }

  /** Two receives that look alike may yet have met different sends. */
  private static boolean areAlike(AlignedRun a, int inA, AlignedRun b, int inB) {
    if (a.events.signatures()[inA] != b.events.signatures()[inB]) {
      return false;
    }
    int sendA = a.events.partners()[inA];
    int sendB = b.events.partners()[inB];
    return a.graph.kind(inA) != VertexKind.RECEIVE
        || sendA < 0
        || sendB < 0
        || a.timeline.threaded().get(a.rankOf[sendA])
        || a.offset(sendA) == b.offset(sendB);
  }

  /**
   * Threads interleave as they like, so only an event that the other run lacks altogether counts.
   */
  private static void findFirstSurplus(Side side, AlignedRun other, int rank) {
    var left = new LongIntHashMap();
    for (int vertex = other.graph.firstVertex(rank);
        vertex < other.graph.endVertex(rank);
        vertex++) {
      left.addTo(other.events.signatures()[vertex], 1);
    }
    int vertex = side.run.graph.firstVertex(rank);
    while (vertex < side.firstDiffering[rank]
        && left.addTo(side.run.events.signatures()[vertex], -1) >= 0) {
      vertex++;
    }
    side.firstDiffering[rank] = vertex;
  }

  private static void markDiffering(Side side, AlignedRun other) {
    long[] own = side.run.events.signatures();
    long[] others = other.events.signatures();
    for (Lanes.Lane lane : side.run.eventLanes.all()) {
      IntArrayList counterparts = other.eventLanes.items(lane.rank(), lane.path());
      int first = side.firstDiffering[lane.rank()];
      for (int i = 0; i < lane.items().size(); i++) {
        int vertex = lane.items().buffer[i];
        if (vertex >= first
            && (i >= counterparts.size() || own[vertex] != others[counterparts.buffer[i]])) {
          side.differing.set(vertex);
        }
      }
    }
  }
}
