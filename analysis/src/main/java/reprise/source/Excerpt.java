package reprise.source;

import java.util.List;
import reprise.graph.VertexKind;

/**
 * The graphs of two runs around their first difference.
 *
 * @param ranks those shown, ascending
 * @param rank the one that differs first
 * @param event which of its events that is, from 0
 */
public record Excerpt(List<Integer> ranks, int rank, int event, List<Run> runs) {
  /** One run's part. */
  public record Run(int number, List<Event> events, List<Message> messages) {}

  /**
   * A vertex.
   *
   * @param time logical, from the start of the excerpt
   */
  public record Event(int rank, int time, VertexKind kind, boolean isFirstDifference) {}

  /** Joins two events by their indices. */
  public record Message(int send, int receive, boolean differs) {}
}
