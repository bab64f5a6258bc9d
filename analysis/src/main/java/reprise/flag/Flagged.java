package reprise.flag;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.model.MpiLaunch;
import reprise.model.SourceFrame;

/**
 * The slices that one rule picked under one kernel, and the calls made in them.
 *
 * @param callPaths the most frequent first
 */
public record Flagged(
    String kernel,
    String policy,
    List<Integer> slices,
    List<PathCount> callPaths,
    List<Edge> callGraph) {
  /** A call path's events, and its share of all events, in the flagged slices and in all. */
  public record PathCount(
      String mpiFunction,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable MpiLaunch mpiLaunch,
      List<SourceFrame> callPath,
      long flaggedEvents,
      double flaggedShare,
      long events,
      double share) {}

  /** The events in flagged slices whose path has one function calling another. */
  public record Edge(String caller, String callee, long events) {}
}
