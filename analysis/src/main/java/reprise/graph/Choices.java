package reprise.graph;

import java.util.ArrayList;
import java.util.List;
import reprise.model.MpiFunction;
import reprise.model.Operation;
import reprise.model.RankLog;

/** Collects the calls of a run's ranks whose outcome MPI chose: wildcards and polls. */
final class Choices {
  final List<Timeline.Wildcard> wildcards = new ArrayList<>();
  final List<Timeline.Poll> polls = new ArrayList<>();

  private final Sites sites;

  Choices(Sites sites, List<RankIndex> ranks) {
    this.sites = sites;
    ranks.forEach(this::add);
  }

  private void add(RankIndex rank) {
    RankLog log = rank.log;
    for (int row = 0; row < log.size(); row++) {
      if (sites.ofProfiler.get(log.site(row))) {
        continue;
      }
      switch (log.operation(row)) {
        case POST, PROBE -> {
          if (log.peer(row) == RankLog.WILDCARD) {
            wildcards.add(
                log.operation(row) == Operation.POST
                    ? wildcardOfPost(rank, row)
                    : wildcardOfProbe(rank, row));
          }
        }
        case MISSED -> polls.add(poll(rank, row, Timeline.Poll.Outcome.MISSED, -1));
        case ANSWERED -> polls.add(answer(rank, row));
        default -> {}
      }
    }
  }

  private Timeline.Wildcard wildcardOfPost(RankIndex rank, int row) {
    RankLog log = rank.log;
    int completion = rank.completionOf(row);
    int lastVertex = rank.firstVertexOf(rank.launchOf(row) + 1) - 1;
    boolean knowsAtOnce = sites.function(log.site(row)).role() == MpiFunction.Role.PROBE;
    return new Timeline.Wildcard(
        rank.rank,
        row,
        sites.pathNumber(log.site(row)),
        rank.position(row),
        knowsAtOnce ? rank.position(row) : completion >= 0 ? completion : lastVertex,
        rank.communicator(row),
        log.tag(row),
        rank.outcomeOf(row) < 0 ? -1 : log.worldPeer(rank.outcomeOf(row)),
        postOf(rank, row),
        rank.postAt(row + 1),
        completion);
  }

  private Timeline.Wildcard wildcardOfProbe(RankIndex rank, int row) {
    RankLog log = rank.log;
    int found = nextOfThread(log, row);
    return new Timeline.Wildcard(
        rank.rank,
        row,
        sites.pathNumber(log.site(row)),
        rank.position(row),
        rank.position(row),
        rank.communicator(row),
        log.tag(row),
        found < 0 ? -1 : log.worldPeer(found),
        found < 0 ? -1 : postOf(rank, rank.outcomeOf(found)),
        rank.postAt(row),
        -1);
  }

  private Timeline.Poll answer(RankIndex rank, int row) {
    RankLog log = rank.log;
    int next = nextOfThread(log, row);
    Operation found = next < 0 || log.startsCall(next) ? Operation.CALL : log.operation(next);
    int post =
        switch (found) {
          case POST -> next;
          case RECEIVED -> log.reference(next);
          case PROBE -> nextOfThread(log, next) < 0 ? -1 : rank.outcomeOf(nextOfThread(log, next));
          default -> -1;
        };
    return poll(
        rank,
        row,
        found == Operation.RECEIVED ? Timeline.Poll.Outcome.RECEIVED : Timeline.Poll.Outcome.FOUND,
        postOf(rank, post));
  }

  private Timeline.Poll poll(RankIndex rank, int row, Timeline.Poll.Outcome outcome, int post) {
    RankLog log = rank.log;
    return new Timeline.Poll(
        rank.rank,
        row,
        sites.pathNumber(log.site(row)),
        rank.position(row),
        log.amount(row),
        outcome,
        log.startsCall(row),
        post);
  }

  private static int postOf(RankIndex rank, int row) {
    return row >= 0 && rank.counts(row) ? rank.postAt(row) : -1;
  }

  private static int nextOfThread(RankLog log, int row) {
    for (int next = row + 1; next < log.firstPending(); next++) {
      if (log.thread(next) == log.thread(row)) {
        return next;
      }
    }
    return -1;
  }
}
