package reprise.kernel;

import java.util.Arrays;
import java.util.Locale;
import reprise.graph.Hash;
import reprise.slice.CutGraph;
import reprise.slice.Slice;

/** What a kernel sees of a vertex or an edge. */
public enum Label {
  POSITION,
  LOGICAL_TIME,
  /** Of edges only: the target's logical time minus the source's. */
  LOGICAL_LATENCY;

  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  long[] ofVertices(CutGraph graph, Slice slice) {
    if (this == POSITION) {
      return slice.positions();
    }
    long[] times = graph.logicalTimes();
    return Arrays.stream(slice.graphVertices()).mapToLong(vertex -> times[vertex]).toArray();
  }

  long ofEdge(long sourceLabel, long targetLabel) {
    return this == LOGICAL_LATENCY
        ? Hash.of(targetLabel - sourceLabel)
        : Hash.of(sourceLabel, targetLabel);
  }
}
