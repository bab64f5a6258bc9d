package reprise.source;

import java.util.Arrays;
import java.util.List;
import reprise.graph.CallPath;
import reprise.graph.DetailedGraph;
import reprise.graph.EventGraph;
import reprise.graph.Hash;
import reprise.graph.Timeline;
import reprise.graph.VertexKind;
import reprise.model.MpiFunction;

/** A run, indexed for comparing with others. */
public final class AlignedRun {
  public final int number;
  final Timeline timeline;
  final EventGraph graph;
  final Timeline.Events events;
  final int[] rankOf;
  final Lanes eventLanes;
  final Lanes wildcardLanes;
  final Lanes pollLanes;
  final Causality causality;
  final Inboxes inboxes;

  public AlignedRun(int number, Timeline timeline) {
    this.number = number;
    this.timeline = timeline;
    graph = timeline.graph();
    events = timeline.events();
    int[] ranks = new int[graph.vertices()];
    for (int rank = 0; rank < graph.ranks(); rank++) {
      Arrays.fill(ranks, graph.firstVertex(rank), graph.endVertex(rank), rank);
    }
    rankOf = ranks;
    List<CallPath> paths = timeline.details().paths();
    int[] pathOfVertex = timeline.details().pathOfVertex();
    List<Timeline.Wildcard> wildcards = timeline.wildcards();
    List<Timeline.Poll> polls = timeline.polls();
    eventLanes =
        new Lanes(paths, ranks.length, vertex -> ranks[vertex], vertex -> pathOfVertex[vertex]);
    wildcardLanes =
        new Lanes(
            paths, wildcards.size(), i -> wildcards.get(i).rank(), i -> wildcards.get(i).path());
    pollLanes = new Lanes(paths, polls.size(), i -> polls.get(i).rank(), i -> polls.get(i).path());
    causality = new Causality(timeline, ranks);
    inboxes = new Inboxes(timeline, ranks);
  }

  public DetailedGraph details() {
    return timeline.details();
  }

  CallPath path(int vertex) {
    return timeline.details().path(vertex);
  }

  CallPath pathOfPost(int post) {
    return timeline.details().paths().get(timeline.posts().paths()[post]);
  }

  boolean picksFromSet(Timeline.Poll poll) {
    return MpiFunction.named(details().paths().get(poll.path()).function()).role()
        == MpiFunction.Role.PICK;
  }

  boolean isMessage(int vertex) {
    return graph.kind(vertex) == VertexKind.SEND || graph.kind(vertex) == VertexKind.RECEIVE;
  }

  int sendOf(int post) {
    return post < 0 ? -1 : timeline.posts().sends()[post];
  }

  /** The vertex's index on its rank. */
  int offset(int vertex) {
    return vertex - graph.firstVertex(rankOf[vertex]);
  }

  /** What the program asked for at a vertex, whatever a wildcard then took. */
  long intent(int vertex) {
    int post = events.posts()[vertex];
    return Hash.of(
        path(vertex).id(),
        post < 0 ? events.signatures()[vertex] : timeline.posts().envelopes()[post]);
  }
}
