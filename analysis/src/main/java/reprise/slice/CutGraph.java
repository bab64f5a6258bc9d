package reprise.slice;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reprise.files.BadInputException;
import reprise.graph.DetailedGraph;
import reprise.graph.EventGraph;

/** A run's graph with the vertices at which it is cut. For one thread. */
public final class CutGraph {
  private final DetailedGraph details;
  private final EventGraph graph;
  private final int[][] cutsOfRank;
  private final int cuts;
  private int @Nullable [] linksBySource;
  private long @Nullable [] logicalTimes;

  CutGraph(DetailedGraph details, boolean barriersOnly) {
    this.details = details;
    graph = details.graph();
    cutsOfRank =
        IntStream.range(0, graph.ranks())
            .mapToObj(rank -> details.graph().cutsOf(rank, barriersOnly))
            .toArray(int[][]::new);
    // Ranks disagree only where a trace is incomplete.
    cuts = Arrays.stream(cutsOfRank).mapToInt(ofRank -> ofRank.length).min().orElse(0);
  }

  public DetailedGraph details() {
    return details;
  }

  int cuts() {
    return cuts;
  }

  /** Cut -1 is the rank's first vertex, and {@link #cuts} its last. */
  int vertexOfCut(int rank, int cut) {
    return cut < 0
        ? graph.firstVertex(rank)
        : cut == cuts ? graph.endVertex(rank) - 1 : cutsOfRank[rank][cut];
  }

  public long[] logicalTimes() {
    if (logicalTimes == null) {
      logicalTimes = graph.logicalTimes();
    }
    return logicalTimes;
  }

  public long[] wallNanos() {
    if (details.wallNanos().length == 0) {
      throw new BadInputException("these graphs have no wall_time to slice or label by");
    }
    return details.wallNanos();
  }

  /** A time for each of the rank's vertices that never falls. */
  IntToLongFunction clock(Slicing.Clock clock, int rank) {
    if (clock == Slicing.Clock.VERTICES) {
      return vertex -> vertex - graph.firstVertex(rank);
    }
    long[] times = clock == Slicing.Clock.WALL ? wallNanos() : logicalTimes();
    return vertex -> times[vertex];
  }

  Slice slice(Stretch stretch, boolean endpoints) {
    return new SliceBuilder(graph, linksBySource(), stretch, endpoints).build();
  }

  /** A counting sort, for finding the links that leave a slice. */
  private int[] linksBySource() {
    if (linksBySource == null) {
      int[] next = new int[graph.vertices() + 1];
      for (int link = 0; link < graph.links(); link++) {
        next[graph.source(link) + 1]++;
      }
      for (int vertex = 1; vertex < next.length; vertex++) {
        next[vertex] += next[vertex - 1];
      }
      linksBySource = new int[graph.links()];
      for (int link = 0; link < graph.links(); link++) {
        linksBySource[next[graph.source(link)]++] = link;
      }
    }
    return linksBySource;
  }
}
