package reprise.graph;

import reprise.files.ByteReader;
import reprise.files.ByteWriter;
import reprise.files.DamagedFileException;
import reprise.model.Gap;

/** The stored form of a run's digests and of its event graph. */
final class GraphBlocks {
  private GraphBlocks() {}

  static ByteWriter encode(Execution execution) {
    var out = new ByteWriter();
    out.unsigned(execution.events());
    out.unsigned(execution.eventsOfThreads());
    out.unsigned(execution.structure());
    Long matching = execution.matching();
    out.putByte(matching == null ? 0 : 1);
    if (matching != null) {
      out.unsigned(matching);
    }
    out.unsigned(execution.counts().events());
    out.unsigned(execution.counts().sends());
    out.unsigned(execution.counts().unmatchedSends());
    out.unsigned(execution.counts().unmatchedReceives());
    out.unsigned(execution.outline().ranks());
    out.unsigned(execution.outline().barriers());
    out.unsigned(execution.outline().synchronisations());
    Gap.write(execution.gaps(), out);
    out.unsigned(execution.readyEpochNanos());
    out.unsigned(execution.mpiNanos());
    out.putByte(execution.lacksChoices() ? 1 : 0);
    out.unsigned(execution.values().inOrder());
    out.unsigned(execution.values().inAnyOrder());
    out.unsigned(execution.values().changedBuffers());
    return out;
  }

  static Execution decodeExecution(ByteReader in) throws DamagedFileException {
    long events = in.unsigned();
    long eventsOfThreads = in.unsigned();
    long structure = in.unsigned();
    Long matching = in.nextByte() == 0 ? null : in.unsigned();
    var counts = new Execution.Counts(in.unsigned(), in.unsigned(), in.unsigned(), in.unsigned());
    return new Execution(
        events,
        eventsOfThreads,
        matching,
        structure,
        counts,
        new EventGraph.Outline(in.unsignedInt(), in.unsignedInt(), in.unsignedInt()),
        Gap.read(in),
        in.unsigned(),
        in.unsigned(),
        in.nextByte() != 0,
        new Execution.Values(in.unsigned(), in.unsigned(), in.unsigned()));
  }

  static ByteWriter encode(EventGraph graph) {
    var out = new ByteWriter(graph.vertices() + 3 * graph.links());
    out.bytes(graph.traits);
    out.unsigned(graph.ranks());
    for (int rank = 0; rank < graph.ranks(); rank++) {
      out.unsigned(graph.endVertex(rank));
    }
    out.unsigned(graph.links());
    for (int link = 0; link < graph.links(); link++) {
      out.unsigned(graph.target(link) - (link == 0 ? 0 : graph.target(link - 1)));
      out.signed(graph.source(link) - (link == 0 ? 0 : graph.source(link - 1)));
    }
    out.unsigned(graph.givenTimes.length);
    for (long time : graph.givenTimes) {
      out.signed(time);
    }
    return out;
  }

  static EventGraph decodeGraph(ByteReader in) throws DamagedFileException {
    byte[] traits = in.bytes();
    int[] rankStarts = new int[in.count() + 1];
    for (int rank = 1; rank < rankStarts.length; rank++) {
      rankStarts[rank] = in.inRange(in.unsigned(), rankStarts[rank - 1], traits.length + 1);
    }
    int[] sources = new int[in.count()];
    int[] targets = new int[sources.length];
    for (int link = 0; link < sources.length; link++) {
      targets[link] =
          in.inRange(in.unsigned() + (link == 0 ? 0 : targets[link - 1]), 0, traits.length);
      sources[link] =
          in.inRange(in.signed() + (link == 0 ? 0 : sources[link - 1]), 0, traits.length);
    }
    long[] times = new long[in.count()];
    for (int vertex = 0; vertex < times.length; vertex++) {
      times[vertex] = in.signed();
    }
    return new EventGraph(rankStarts, traits, sources, targets, times);
  }
}
