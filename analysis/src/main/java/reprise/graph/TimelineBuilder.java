package reprise.graph;

import java.util.BitSet;
import reprise.model.MpiLaunch;
import reprise.model.RankLog;

/** Works out the timeline of a run whose messages are matched. */
final class TimelineBuilder {
  private final MatchedRun run;
  private final int[] pathOfVertex;
  private final long[] wallNanos;
  private final Timeline.Events events;

  private TimelineBuilder(MatchedRun run) {
    this.run = run;
    int vertices = run.graph.vertices();
    pathOfVertex = new int[vertices];
    wallNanos = new long[vertices];
    events =
        new Timeline.Events(
            run.signatures,
            new long[vertices],
            new int[vertices],
            new int[vertices],
            new long[vertices],
            new int[vertices],
            run.partners,
            run.rows);
  }

  static Timeline build(MatchedRun run) {
    var builder = new TimelineBuilder(run);
    var threaded = new BitSet();
    for (RankIndex rank : run.ranks) {
      threaded.set(rank.rank, rank.log.hasThreads());
      for (int vertex = run.graph.firstVertex(rank.rank);
          vertex < run.graph.endVertex(rank.rank);
          vertex++) {
        builder.describe(rank, vertex);
      }
    }
    var choices = new Choices(run.sites, run.ranks);
    return new Timeline(
        DetailedGraph.of(run.graph, run.sites.paths, builder.pathOfVertex, builder.wallNanos),
        builder.events,
        run.messages.posts(run.matching),
        choices.wildcards,
        choices.polls,
        run.collectiveParts,
        threaded);
  }

  /** When MPI_Init returned in the first MPI launch, on this rank or else on rank 0. */
  private long readyAt(RankIndex rank) {
    RankLog first = run.ranks.get(0).log;
    return (rank.launchOf(0) == MpiLaunch.FIRST || first.size() == 0 ? rank.log : first).end(0);
  }

  private void describe(RankIndex rank, int vertex) {
    RankLog log = rank.log;
    int row = run.rows[vertex];
    VertexKind kind = run.graph.kind(vertex);
    boolean hasEnvelope = log.operation(row).hasEnvelope();
    boolean happensAtEnd = kind == VertexKind.INIT || kind == VertexKind.RECEIVE;
    pathOfVertex[vertex] = run.sites.pathNumber(log.site(row));
    wallNanos[vertex] = (happensAtEnd ? log.end(row) : log.start(row)) - readyAt(rank);
    events.communicators()[vertex] = hasEnvelope ? rank.communicator(row) : 0;
    events.peers()[vertex] = hasEnvelope ? log.worldPeer(row) : -1;
    events.tags()[vertex] =
        kind == VertexKind.SEND || kind == VertexKind.RECEIVE ? log.tag(row) : 0;
    events.bytes()[vertex] = log.amount(row);
    events.posts()[vertex] =
        kind == VertexKind.RECEIVE && rank.counts(log.reference(row))
            ? rank.postAt(log.reference(row))
            : -1;
  }
}
