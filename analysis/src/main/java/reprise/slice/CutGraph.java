package reprise.slice;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reprise.graph.EventGraph;
import reprise.graph.Hash;
import reprise.graph.VertexKind;

/** A run's graph with the vertices at which it is cut. */
public final class CutGraph {
  private final EventGraph graph;
  private final int[][] cutsOfRank;
  private final int cuts;

  /** The links packed as (source, target) and sorted, to find those that leave a slice. */
  private final long[] outgoing;

  private long @Nullable [] logicalTimes;

  CutGraph(EventGraph graph, boolean barriersOnly) {
    this.graph = graph;
    cutsOfRank =
        IntStream.range(0, graph.ranks())
            .mapToObj(rank -> cutsOf(graph, rank, barriersOnly))
            .toArray(int[][]::new);
    // Ranks disagree only where a trace is incomplete.
    cuts = Arrays.stream(cutsOfRank).mapToInt(ofRank -> ofRank.length).min().orElse(0);
    outgoing = new long[graph.links()];
    Arrays.setAll(outgoing, link -> Hash.pack(graph.source(link), graph.target(link)));
    Arrays.sort(outgoing);
  }

  static int[] cutsOf(EventGraph graph, int rank, boolean barriersOnly) {
    return IntStream.range(graph.firstVertex(rank), graph.endVertex(rank))
        .filter(graph::synchronisesWorld)
        .filter(vertex -> !barriersOnly || graph.kind(vertex) == VertexKind.BARRIER)
        .toArray();
  }

  int cuts() {
    return cuts;
  }

  public synchronized long[] logicalTimes() {
    if (logicalTimes == null) {
      logicalTimes = graph.logicalTimes();
    }
    return logicalTimes;
  }

  /** From one cut to another, both included. Cut -1 is the start and {@link #cuts} the end. */
  Slice between(int fromCut, int toCut) {
    int[] starts = new int[graph.ranks()];
    int[] ends = new int[graph.ranks()];
    for (int rank = 0; rank < starts.length; rank++) {
      starts[rank] = fromCut < 0 ? graph.firstVertex(rank) : cutsOfRank[rank][fromCut];
      ends[rank] = toCut == cuts ? graph.endVertex(rank) : cutsOfRank[rank][toCut] + 1;
    }
    return new SliceBuilder(graph, outgoing, starts, ends).build();
  }
}
