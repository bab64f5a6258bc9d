package reprise.graph;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import reprise.model.MpiFunction;
import reprise.model.Operation;
import reprise.model.RankLog;
import reprise.model.RunModel;
import reprise.model.Symbols;
import reprise.profile.ProfileTotals;

/**
 * A run whose events are numbered and whose messages are matched. That is enough for its graph, its
 * digests and its profile; {@link Timeline} adds what it takes to explain it.
 */
public final class MatchedRun {
  final RunModel model;
  final Sites sites;
  final List<RankIndex> ranks = new ArrayList<>();
  final EventGraph graph;
  final Messages messages;
  final MessageMatcher.Matching matching;
  final List<Timeline.CollectivePart> collectiveParts = new ArrayList<>();

  // By vertex, as in Timeline.Events.
  final long[] signatures;
  final int[] rows;
  final int[] partners;

  private final byte[] traits;

  /** The symbols give the call paths, and tell a profiler's own messages from the program's. */
  MatchedRun(RunModel model, Symbols symbols) {
    this.model = model;
    sites = new Sites(model.sites(), symbols);
    indexRanks();
    int[] rankStarts = starts(ranks, RankIndex::position);
    traits = new byte[rankStarts[ranks.size()]];
    signatures = new long[traits.length];
    rows = new int[traits.length];
    ranks.forEach(this::addVertices);
    messages = new Messages(sites, ranks);
    matching = messages.match(traits.length);
    partners = matching.sendOfVertex();
    graph = EventGraph.ofReceives(rankStarts, traits, partners);
    for (int link = 0; link < graph.links(); link++) {
      partners[graph.source(link)] = graph.target(link);
    }
  }

  private void indexRanks() {
    var communicators = new Communicators();
    int vertices = 0;
    int posts = 0;
    for (RankLog log : model.ranks()) {
      var rank =
          new RankIndex(
              ranks.size(),
              log,
              sites,
              communicators.identitiesOn(ranks.size(), log),
              vertices,
              posts);
      ranks.add(rank);
      vertices = rank.position(log.size());
      posts = rank.postAt(log.size());
    }
  }

  /** Where each rank's numbers start, and where the last one's end. */
  static int[] starts(List<RankIndex> ranks, ToIntBiFunction<RankIndex, Integer> numberAtRow) {
    return IntStream.concat(
            IntStream.of(0),
            ranks.stream().mapToInt(rank -> numberAtRow.applyAsInt(rank, rank.log.size())))
        .toArray();
  }

  public RunGraph summary() {
    return new RunGraph(
        ExecutionDigester.digest(this),
        graph,
        ProfileTotals.of(model, sites.ofProfiler, TimeSplitter.split(this)),
        PathDigests.of(this));
  }

  private void addVertices(RankIndex rank) {
    RankLog log = rank.log;
    var collectivesSoFar = new LongIntHashMap();
    int communicatorsMade = 0;
    for (int row = 0; row < log.size(); row++) {
      if (rank.isVertex(row)) {
        addVertex(rank, row);
      }
      if (log.operation(row) == Operation.COLLECTIVE) {
        long communicator = rank.communicator(row);
        addCollectivePart(
            rank, row, Hash.of(communicator, collectivesSoFar.addTo(communicator, 1)));
      } else if (log.operation(row) == Operation.COMMUNICATOR) {
        long made = rank.communicatorNumbered(log.firstMadeCommunicator() + communicatorsMade++);
        collectiveParts.add(
            new Timeline.CollectivePart(
                made, rank.rank, row, rank.position(row) - 1, true, true, false));
      }
    }
  }

  private void addVertex(RankIndex rank, int row) {
    RankLog log = rank.log;
    int vertex = rank.position(row);
    int site = log.site(row);
    Operation operation = log.operation(row);
    boolean cutsWorld =
        operation == Operation.COLLECTIVE
            && sites.function(site).synchronises()
            && log.communicators.get(log.communicator(row)).peers().length == ranks.size();
    traits[vertex] =
        (byte)
            (kindOf(operation, sites.function(site)).ordinal()
                | (cutsWorld ? EventGraph.WORLD_SYNCHRONISING : 0)
                | (vertex == rank.position(0) ? EventGraph.NO_PROGRAM_EDGE : 0));
    long envelope =
        operation == Operation.COLLECTIVE
            ? Hash.of(rank.communicator(row), log.peer(row), log.amount(row))
            : operation.hasEnvelope() ? rank.channel(row) + log.amount(row) : 0;
    signatures[vertex] = Hash.extend(sites.functionHash(site), envelope);
    rows[vertex] = row;
  }

  private static VertexKind kindOf(Operation operation, MpiFunction function) {
    return switch (operation) {
      case INIT -> VertexKind.INIT;
      case FINALIZE -> VertexKind.FINALIZE;
      case RECEIVED -> VertexKind.RECEIVE;
      case COLLECTIVE ->
          function.role() == MpiFunction.Role.BARRIER && function.completesInCall()
              ? VertexKind.BARRIER
              : VertexKind.COLLECTIVE;
      default -> VertexKind.SEND;
    };
  }

  /** On an intercommunicator, the root's own group names no root. */
  private void addCollectivePart(RankIndex rank, int row, long id) {
    MpiFunction function = sites.function(rank.log.site(row));
    int root = rank.log.worldPeer(row);
    boolean mayBeRoot = root == RankLog.WILDCARD || root == rank.rank;
    boolean fromRoot = function.completesInCall() && function.role() == MpiFunction.Role.FROM_ROOT;
    boolean toRoot = function.completesInCall() && function.role() == MpiFunction.Role.TO_ROOT;
    if (rank.counts(row)) {
      collectiveParts.add(
          new Timeline.CollectivePart(
              id,
              rank.rank,
              row,
              rank.position(row),
              !fromRoot || mayBeRoot,
              !toRoot || mayBeRoot,
              function.synchronises() || ((fromRoot || toRoot) && root != RankLog.WILDCARD)));
    }
  }
}
