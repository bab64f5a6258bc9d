package reprise.kernel;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntToLongFunction;
import reprise.graph.DetailedGraph;
import reprise.graph.Hash;
import reprise.slice.CutGraph;
import reprise.slice.Slice;

/** What a kernel sees of a vertex or an edge. */
public enum Label {
  POSITION,
  LOGICAL_TIME,
  /** The most that the logical time rises on an edge to the vertex. */
  LOGICAL_TICK,
  EVENT_TYPE,
  PROCESS_ID,
  CALLSTACK,
  /** In whole microseconds. */
  WALL_TIME,
  /** Of edges only: the target's logical time minus the source's. */
  LOGICAL_LATENCY;

  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether it is in the trace, but not in a stored graph. */
  public boolean needsDetails() {
    return this == CALLSTACK || this == WALL_TIME;
  }

  long[] ofVertices(CutGraph run, Slice slice) {
    DetailedGraph details = run.details();
    return switch (this) {
      case POSITION -> slice.positions();
      case LOGICAL_TIME, LOGICAL_LATENCY -> pick(run.logicalTimes(), slice, 1);
      case LOGICAL_TICK -> ticks(pick(run.logicalTimes(), slice, 1), slice);
      case EVENT_TYPE -> map(slice, vertex -> details.graph().kind(vertex).ordinal());
      case PROCESS_ID -> map(slice, details.graph()::rankOf);
      case CALLSTACK -> map(slice, vertex -> details.path(vertex).id());
      case WALL_TIME -> pick(run.wallNanos(), slice, 1000);
    };
  }

  private static long[] pick(long[] times, Slice slice, long unit) {
    return map(slice, vertex -> times[vertex] / unit);
  }

  private static long[] map(Slice slice, IntToLongFunction label) {
    return Arrays.stream(slice.graphVertices()).mapToLong(label).toArray();
  }

  private static long[] ticks(long[] times, Slice slice) {
    long[] ticks = new long[times.length];
    for (int edge = 0; edge < slice.edgeTargets().length; edge++) {
      int target = slice.edgeTargets()[edge];
      ticks[target] = Math.max(ticks[target], times[target] - times[slice.edgeSources()[edge]]);
    }
    return ticks;
  }

  long ofEdge(long sourceLabel, long targetLabel) {
    return this == LOGICAL_LATENCY
        ? Hash.of(targetLabel - sourceLabel)
        : Hash.of(sourceLabel, targetLabel);
  }
}
