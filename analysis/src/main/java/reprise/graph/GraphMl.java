package reprise.graph;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Turns a GraphML file into an event graph that keeps the file's edges and logical times. */
public final class GraphMl {
  private GraphMl() {}

  public static RunGraph read(Path file) throws IOException {
    GraphMlParser nodes = GraphMlParser.parse(file);
    return build(nodes, programOrder(nodes));
  }

  public static DetailedGraph readDetailed(Path file) throws IOException {
    GraphMlParser nodes = GraphMlParser.parse(file);
    int[] order = programOrder(nodes);
    return DetailedGraph.of(
        build(nodes, order).graph(),
        nodes.paths,
        Arrays.stream(order).map(nodes.pathOfNode::get).toArray(),
        nodes.wallNanos.size() < order.length
            ? new long[0]
            : Arrays.stream(order).mapToLong(nodes.wallNanos::get).toArray());
  }

  private static RunGraph build(GraphMlParser nodes, int[] order) {
    long[] functionOfPath =
        nodes.paths.stream().mapToLong(path -> Hash.of(path.function())).toArray();
    int[] vertexOfNode = new int[order.length];
    byte[] traits = new byte[order.length];
    long[] times = new long[nodes.times.size()];
    var rankStarts = new IntArrayList();
    long functions = 0;
    for (int vertex = 0; vertex < order.length; vertex++) {
      int node = order[vertex];
      vertexOfNode[node] = vertex;
      if (vertex == 0 || nodes.processes.get(node) != nodes.processes.get(order[vertex - 1])) {
        rankStarts.add(vertex);
      }
      traits[vertex] = (byte) (nodes.kinds.get(node) | EventGraph.NO_PROGRAM_EDGE);
      functions = Hash.of(functions ^ functionOfPath[nodes.pathOfNode.get(node)]);
      if (times.length > 0) {
        times[vertex] = nodes.times.get(node);
      }
    }
    rankStarts.add(order.length);

    var links = new LongArrayList();
    for (int edge = 0; edge < nodes.edgeSources.size(); edge++) {
      int source = vertexOfNode[nodes.edgeSources.get(edge)];
      int target = vertexOfNode[nodes.edgeTargets.get(edge)];
      boolean sameRank = nodes.processes.get(order[source]) == nodes.processes.get(order[target]);
      if (sameRank && target == source + 1 && (traits[target] & EventGraph.NO_PROGRAM_EDGE) != 0) {
        traits[target] ^= EventGraph.NO_PROGRAM_EDGE;
      } else {
        links.add(Hash.pack(target, source));
      }
    }
    markWorldBarriers(rankStarts.toArray(), traits);

    EventGraph graph = EventGraph.of(rankStarts.toArray(), traits, links.toArray(), times);
    long structure = graph.digest();
    long events = Hash.of(functions, structure);
    return new RunGraph(
        new Execution(
            events,
            events,
            null,
            structure,
            count(graph),
            graph.outline(),
            List.of(),
            0,
            0,
            false,
            Execution.Values.NONE),
        graph,
        null,
        PathDigests.NONE);
  }

  /** A stable sort, so that a file without times keeps its own order. */
  private static int[] programOrder(GraphMlParser nodes) {
    return IndirectSort.mergesort(
        0,
        nodes.kinds.size(),
        (a, b) -> {
          int byRank = Long.compare(nodes.processes.get(a), nodes.processes.get(b));
          return byRank != 0 || nodes.times.isEmpty()
              ? byRank
              : Long.compare(nodes.times.get(a), nodes.times.get(b));
        });
  }

  /** The file names no communicators, so barriers count as world-wide if all ranks have as many. */
  private static void markWorldBarriers(int[] rankStarts, byte[] traits) {
    IntPredicate isBarrier =
        vertex -> (traits[vertex] & EventGraph.KIND_BITS) == VertexKind.BARRIER.ordinal();
    long differentCounts =
        IntStream.range(1, rankStarts.length)
            .mapToLong(
                end ->
                    IntStream.range(rankStarts[end - 1], rankStarts[end]).filter(isBarrier).count())
            .distinct()
            .count();
    if (differentCounts == 1) {
      IntStream.range(0, traits.length)
          .filter(isBarrier)
          .forEach(vertex -> traits[vertex] |= EventGraph.WORLD_SYNCHRONISING);
    }
  }

  private static Execution.Counts count(EventGraph graph) {
    var linked = new BitSet();
    for (int link = 0; link < graph.links(); link++) {
      linked.set(graph.source(link));
      linked.set(graph.target(link));
    }
    long[] all = new long[VertexKind.values().length];
    long[] unlinked = new long[all.length];
    for (int vertex = 0; vertex < graph.vertices(); vertex++) {
      all[graph.kind(vertex).ordinal()]++;
      unlinked[graph.kind(vertex).ordinal()] += linked.get(vertex) ? 0 : 1;
    }
    int send = VertexKind.SEND.ordinal();
    return new Execution.Counts(
        graph.vertices(), all[send], unlinked[send], unlinked[VertexKind.RECEIVE.ordinal()]);
  }
}
