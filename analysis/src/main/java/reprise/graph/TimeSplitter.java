package reprise.graph;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import java.util.BitSet;
import java.util.List;
import reprise.model.MpiLaunch;
import reprise.model.Operation;
import reprise.model.RankLog;
import reprise.profile.TimeTotals;

/**
 * Splits the time of each rank's main thread, from MPI_Init to MPI_Finalize in each MPI launch. A
 * call waits until the last rank that it needs has come to its own part, and transfers for the rest
 * of its time.
 */
final class TimeSplitter {
  private final MatchedRun run;
  private final long[] offsets;
  private final int[] partners;

  /** By vertex: when the other end of a message was started or posted. */
  private final long[] otherEndReady;

  // By a collective's id.
  private final LongLongHashMap lastEntry = new LongLongHashMap();
  private final LongLongHashMap lastGiversEntry = new LongLongHashMap();

  // By call site.
  private final long[] waiting;
  private final long[] inside;

  private long computing;

  private TimeSplitter(MatchedRun run) {
    this.run = run;
    offsets = RankClocks.offsetsOf(run);
    partners = run.partners;
    otherEndReady = new long[partners.length];
    waiting = new long[run.model.sites().size()];
    inside = new long[waiting.length];
  }

  static TimeTotals split(MatchedRun run) {
    var splitter = new TimeSplitter(run);
    run.ranks.forEach(splitter::noteMessageEnds);
    List<Timeline.CollectivePart> parts = run.collectiveParts;
    parts.forEach(splitter::noteEntry);
    int firstPart = 0;
    for (RankIndex rank : run.ranks) {
      int endPart = firstPart;
      while (endPart < parts.size() && parts.get(endPart).rank() == rank.rank) {
        endPart++;
      }
      splitter.addRank(rank, parts.subList(firstPart, endPart));
      firstPart = endPart;
    }
    return splitter.totals();
  }

  private void noteMessageEnds(RankIndex rank) {
    RankLog log = rank.log;
    int[] sendOfPost = run.matching.sendOfPost();
    for (int row = 0; row < log.size(); row++) {
      Operation operation = log.operation(row);
      int otherEnd = -1;
      if (operation == Operation.POST && rank.counts(row)) {
        otherEnd = sendOfPost[rank.postAt(row)];
      } else if (operation.isSend() && rank.counts(row)) {
        otherEnd = partners[rank.position(row)];
      }
      if (otherEnd >= 0) {
        otherEndReady[otherEnd] = offsets[rank.rank] + log.start(row);
      }
    }
  }

  private void noteEntry(Timeline.CollectivePart part) {
    long entry = offsets[part.rank()] + run.ranks.get(part.rank()).log.start(part.row());
    lastEntry.put(part.id(), Math.max(entry, lastEntry.get(part.id())));
    if (part.gives()) {
      lastGiversEntry.put(part.id(), Math.max(entry, lastGiversEntry.get(part.id())));
    }
  }

  private void addRank(RankIndex rank, List<Timeline.CollectivePart> parts) {
    RankLog log = rank.log;
    var collectiveOfRow = new IntLongHashMap(parts.size());
    parts.forEach(part -> collectiveOfRow.put(part.row(), part.id()));
    var polls = new BitSet();
    long outsideCalls = 0;
    for (int launch = MpiLaunch.FIRST; launch <= log.lastLaunch(); launch++) {
      outsideCalls += addLaunch(rank, launch, collectiveOfRow, polls);
    }
    for (RankLog.FoldedCalls folded :
        log.hasThreads() ? List.<RankLog.FoldedCalls>of() : log.folded) {
      inside[folded.site()] += folded.nanoseconds();
      waiting[folded.site()] += polls.get(folded.site()) ? folded.nanoseconds() : 0;
      outsideCalls -= folded.nanoseconds();
    }
    computing += Math.max(0, outsideCalls);
  }

  /** Notes the sites of {@code polls} that failed, and returns the time between the calls. */
  private long addLaunch(RankIndex rank, int launch, IntLongHashMap collectiveOfRow, BitSet polls) {
    RankLog log = rank.log;
    int init = rank.firstRowOf(launch);
    int endRow = Math.min(rank.firstRowOf(launch + 1), log.firstPending());
    if (init >= endRow) {
      return 0;
    }
    long inCalls = 0;
    long lastStart = log.end(init);
    long waitedSoFar = 0;
    int site = log.site(init);
    for (int row = init + 1; row < endRow; row++) {
      if (log.thread(row) != 0) {
        continue;
      }
      if (log.startsCall(row)) {
        site = log.site(row);
        lastStart = log.start(row);
        if (log.operation(row) == Operation.FINALIZE) {
          break;
        }
        waitedSoFar = 0;
        inside[site] += log.end(row) - lastStart;
        inCalls += log.end(row) - lastStart;
      }
      if (log.operation(row) == Operation.MISSED) {
        polls.set(site);
      }
      long end = offsets[rank.rank] + log.end(row);
      long waited =
          Math.min(end, readyAt(rank, row, end, collectiveOfRow)) - offsets[rank.rank] - lastStart;
      if (waited > waitedSoFar) {
        waiting[site] += waited - waitedSoFar;
        waitedSoFar = waited;
      }
    }
    return lastStart - log.end(init) - inCalls;
  }

  /** When what the row needs of other ranks was there, or 0 if it needed nothing. */
  private long readyAt(RankIndex rank, int row, long end, IntLongHashMap collectiveOfRow) {
    RankLog log = rank.log;
    Operation operation = log.operation(row);
    if (operation == Operation.MISSED) {
      return end;
    }
    if (operation == Operation.FOUND) {
      int receive = rank.outcomeOf(row) < 0 ? -1 : rank.completionOf(rank.outcomeOf(row));
      return receive < 0 ? 0 : otherEndReady[receive];
    }
    if (operation == Operation.RECEIVED) {
      return rank.isVertex(row) ? otherEndReady[rank.position(row)] : 0;
    }
    int begun = operation == Operation.COMPLETED ? log.reference(row) : row;
    // A rank that came only after the call had returned was not needed.
    if (log.operation(begun).isSend()) {
      long posted = rank.isVertex(begun) ? otherEndReady[rank.position(begun)] : 0;
      return posted <= end ? posted : 0;
    }
    if (log.operation(begun) != Operation.COLLECTIVE && operation != Operation.COMMUNICATOR) {
      return 0;
    }
    long id = collectiveOfRow.get(begun);
    return lastEntry.get(id) <= end
        ? lastEntry.get(id)
        : lastGiversEntry.get(id) <= end ? lastGiversEntry.get(id) : 0;
  }

  private TimeTotals totals() {
    var totals = new TimeTotals(computing);
    for (int site = 0; site < inside.length; site++) {
      if (inside[site] > 0) {
        totals.add(run.sites.path(site).place(), waiting[site], inside[site] - waiting[site]);
      }
    }
    return totals;
  }
}
