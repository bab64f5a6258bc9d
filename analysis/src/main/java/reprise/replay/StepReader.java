package reprise.replay;

import com.carrotsearch.hppc.IntIntHashMap;
import java.util.ArrayList;
import java.util.List;
import reprise.graph.IndexedRun;
import reprise.graph.RankIndex;
import reprise.model.MpiFunction;
import reprise.model.RankLog;

/**
 * Turns a rank's rows into steps. Steps name no call site, so a rebuilt program can follow them.
 */
final class StepReader {
  private final IndexedRun run;
  private final RankIndex rank;
  private final RankLog log;
  private final List<Step> steps = new ArrayList<>();
  private final IntIntHashMap stepOfPost = new IntIntHashMap();

  StepReader(IndexedRun run, RankIndex rank) {
    this.run = run;
    this.rank = rank;
    log = rank.log;
  }

  List<Step> read() {
    for (int row = 0; row < log.size(); row++) {
      boolean hasReturned = row < log.firstPending();
      switch (log.operation(row)) {
        case SEND, SYNCHRONOUS_SEND, BUFFERED_SEND, READY_SEND ->
            addMessage(Step.Kind.SEND, row, -1);
        case POST -> {
          stepOfPost.put(row, steps.size());
          addMessage(Step.Kind.POST, row, rank.outcomeOf(row));
        }
        case FOUND -> addMessage(Step.Kind.PROBE, row - 1, row);
        case COLLECTIVE -> {
          // The making of a communicator waits like a collective, but is none once it has returned.
          if (hasReturned) {
            add(Step.Kind.COLLECTIVE, row, log.peer(row), 0);
          }
        }
        case CANCELLED -> markCancelled(log.reference(row));
        case BURST -> addBurst(row);
        case ANSWERED -> addAnswer(row);
        case FINALIZE -> add(Step.Kind.FINALIZE, row, 0, 0);
        default -> {}
      }
    }
    return steps;
  }

  private String functionAt(int row) {
    return run.model().sites().get(log.site(row)).function();
  }

  private void add(Step.Kind kind, int row, int peer, int chosen) {
    steps.add(new Step(kind, functionAt(row), peer, 0, chosen, 0, row));
  }

  private void addMessage(Step.Kind kind, int row, int outcome) {
    steps.add(
        new Step(
            kind,
            functionAt(row),
            log.peer(row),
            log.tag(row),
            outcome < 0 ? Step.FREELY : log.peer(outcome),
            outcome < 0 ? 0 : log.tag(outcome),
            row));
  }

  private void markCancelled(int start) {
    if (stepOfPost.containsKey(start)) {
      int step = stepOfPost.get(start);
      steps.set(step, steps.get(step).choosing(Step.TO_BE_CANCELLED, 0));
    }
  }

  private void addBurst(int row) {
    for (long left = log.amount(row); left > 0; left -= Integer.MAX_VALUE) {
      add(Step.Kind.BURST, row, 0, (int) Math.min(left, Integer.MAX_VALUE));
    }
  }

  /** A probe's step is what it found. */
  private void addAnswer(int row) {
    MpiFunction.Role role = run.sites().function(log.site(row)).role();
    if (role == MpiFunction.Role.PICK) {
      add(
          log.startsCall(row) ? Step.Kind.PICK : Step.Kind.FURTHER_PICK,
          row,
          0,
          (int) log.amount(row));
    } else if (role != MpiFunction.Role.PROBE) {
      add(Step.Kind.TEST, row, 0, 0);
    }
  }
}
