package reprise.timeline;

import com.carrotsearch.hppc.IntArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import reprise.graph.EventGraph;
import reprise.graph.Hash;
import reprise.graph.IndexedRun;
import reprise.graph.RankClocks;
import reprise.graph.RankIndex;
import reprise.graph.Timeline;
import reprise.graph.VertexKind;
import reprise.model.LastPositions;
import reprise.model.Operation;
import reprise.model.Position;
import reprise.model.RankLog;

/** Takes what a timeline shows from a run's model, so that the model need not be kept. */
final class RunEventsReader {
  private final IndexedRun run;
  private final List<Integer> ranks;
  private final CallTable table;
  private final EventGraph graph;
  private final Timeline.Events vertices;
  private final long[] offsets;
  private final Map<Integer, Position> stops = new HashMap<>();
  private final int[] laneOfRank;
  private final int[] callOfSite;
  final RunEvents events;

  RunEventsReader(String name, IndexedRun run, List<Integer> ranks, CallTable table) {
    this.run = run;
    this.ranks = ranks;
    this.table = table;
    graph = run.timeline().graph();
    vertices = run.timeline().events();
    offsets = RankClocks.offsetsOf(run.matched());
    callOfSite =
        IntStream.range(0, run.model().sites().size())
            .map(site -> table.numberOf(run.sites().path(site)))
            .toArray();
    LastPositions.inLastLaunch(run.model().positions()).stream()
        .filter(position -> position.isMainThread() && position.site() != null)
        .forEach(position -> stops.put(position.rank(), position));
    laneOfRank = IntStream.range(0, graph.ranks()).map(ranks::indexOf).toArray();
    int[] firstOfLane = new int[ranks.size() + 1];
    for (int lane = 0; lane < ranks.size(); lane++) {
      int rank = ranks.get(lane);
      int count = rank < graph.ranks() ? graph.endVertex(rank) - graph.firstVertex(rank) : 0;
      firstOfLane[lane + 1] = firstOfLane[lane] + count + (stops.containsKey(rank) ? 1 : 0);
    }
    events = new RunEvents(name, firstOfLane);
    ranks.stream().filter(rank -> rank < graph.ranks()).forEach(this::addRank);
    for (Timeline.CollectivePart part : run.timeline().collectiveParts()) {
      if (laneOfRank[part.rank()] >= 0 && run.ranks().get(part.rank()).isVertex(part.row())) {
        events.groups[eventOf(part.rank(), part.entry())] = part.id();
      }
    }
    addStops();
  }

  private int eventOf(int rank, int vertex) {
    return events.firstOfLane[laneOfRank[rank]] + vertex - graph.firstVertex(rank);
  }

  private void addRank(int rank) {
    RankLog log = run.ranks().get(rank).log;
    for (int vertex = graph.firstVertex(rank); vertex < graph.endVertex(rank); vertex++) {
      int event = eventOf(rank, vertex);
      int row = vertices.rows()[vertex];
      VertexKind kind = graph.kind(vertex);
      boolean isReceive = kind == VertexKind.RECEIVE;
      events.kinds[event] =
          isReceive
              ? EventKind.RECEIVE
              : kind == VertexKind.SEND ? EventKind.SEND : EventKind.COLLECTIVE;
      events.groups[event] = Hash.pack(run.ranks().get(rank).launchOf(row), kind.ordinal());
      events.calls[event] = callOfSite[log.site(row)];
      events.postingCalls[event] = callOfSite[log.site(isReceive ? log.reference(row) : row)];
      events.peers[event] = vertices.peers()[vertex];
      events.tags[event] = vertices.tags()[vertex];
      events.bytes[event] = vertices.bytes()[vertex];
      events.signatures[event] = vertices.signatures()[vertex];
      events.starts[event] = offsets[rank] + log.start(row);
      events.ends[event] = offsets[rank] + log.end(row);
      int partner = vertices.partners()[vertex];
      int peer = events.peers[event];
      if (partner >= 0 && laneOfRank[peer] >= 0) {
        events.partners[event] = eventOf(peer, partner);
      }
      events.digests[event] =
          !isReceive ? digestOf(rank, vertex) : partner < 0 ? 0 : digestOf(peer, partner);
    }
  }

  private long digestOf(int rank, int vertex) {
    RankIndex index = run.ranks().get(rank);
    int row = vertices.rows()[vertex];
    int completion = index.outcomeOf(row) < 0 ? row : index.outcomeOf(row);
    return Hash.pack(index.log.sentDigest(row), index.log.resultDigest(completion));
  }

  private void addStops() {
    for (int lane = 0; lane < ranks.size(); lane++) {
      Position stop = stops.get(ranks.get(lane));
      if (stop != null) {
        int event = events.firstOfLane[lane + 1] - 1;
        RankLog log = run.ranks().get(stop.rank()).log;
        events.kinds[event] = EventKind.STOP;
        events.calls[event] = callOfSite[run.model().sites().indexOf(stop.site())];
        events.postingCalls[event] = events.calls[event];
        events.tags[event] = stop.isInsideCall() ? 1 : 0;
        events.starts[event] =
            offsets[stop.rank()] + (log.size() == 0 ? 0 : log.end(log.size() - 1));
        events.ends[event] = events.starts[event];
      }
    }
  }

  /** For each lane, the events that this call decided or came to next, in order. */
  List<int[]> eventsOfCall(long pathId) {
    return ranks.stream()
        .map(
            rank -> rank < graph.ranks() ? eventsOfCall(pathId, run.ranks().get(rank)) : new int[0])
        .toList();
  }

  private int[] eventsOfCall(long pathId, RankIndex rank) {
    RankLog log = rank.log;
    int last = events.firstOfLane[laneOfRank[rank.rank] + 1] - 1;
    var found = new IntArrayList();
    for (int row = 0; row < log.size(); row++) {
      Operation operation = log.operation(row);
      if (table.paths.get(callOfSite[log.site(row)]).id() != pathId
          || !operation.isPartOfCall()
          || operation == Operation.MISSED) {
        continue;
      }
      int taker =
          operation == Operation.FOUND && rank.outcomeOf(row) >= 0 ? rank.outcomeOf(row) : row;
      int decided = log.operation(taker) == Operation.POST ? rank.outcomeOf(taker) : taker;
      int event = decided < 0 ? last : Math.min(last, eventOf(rank.rank, rank.position(decided)));
      if (operation != Operation.PROBE
          && (found.isEmpty() || found.get(found.size() - 1) != event)) {
        found.add(event);
      }
    }
    return found.toArray();
  }
}
