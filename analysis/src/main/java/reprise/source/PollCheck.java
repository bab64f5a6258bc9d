package reprise.source;

import java.util.ArrayList;
import java.util.List;
import reprise.graph.Timeline.Poll;

/**
 * Walks one rank's polls at one call path in two runs, for outcomes that changed the order of
 * events.
 */
final class PollCheck {
  /** One run's place in the lane. */
  private static final class Walk {
    final Side side;
    final AlignedRun run;
    final List<Poll> polls = new ArrayList<>();
    int next;

    /** A failed poll that is simply repeated has changed nothing, and is left out. */
    Walk(Side side, Lanes.Lane lane) {
      this.side = side;
      run = side.run;
      for (var item : run.pollLanes.items(lane.rank(), lane.path())) {
        Poll poll = run.timeline.polls().get(item.value);
        Poll last = polls.isEmpty() ? null : polls.get(polls.size() - 1);
        if (last != null && hasMissed(last) && last.position() == poll.position()) {
          if (hasMissed(poll)) {
            continue;
          }
          if (last.key() == poll.key() || last.key() < 0) {
            polls.remove(polls.size() - 1);
          }
        }
        polls.add(poll);
      }
    }

    Poll poll() {
      return polls.get(next);
    }

    boolean hasMore() {
      return next < polls.size() && poll().position() < run.graph.endVertex(poll().rank());
    }

    /**
     * Whether it asked for something else first. Else a test or probe merely asks what the program
     * tells it to.
     */
    boolean hadAChoice() {
      Poll before = polls.get(Math.max(0, next - 1));
      return run.picksFromSet(poll())
          || (hasMissed(before) && before.position() == poll().position());
    }

    /** Whether the rank had other events since this place last found something. */
    boolean didWorkBetween() {
      Poll before = polls.get(Math.max(0, next - 1));
      return poll().position()
          > before.position() + (before.outcome() == Poll.Outcome.RECEIVED ? 1 : 0);
    }

    /** Whether the message that the other run found here could have been there in this one too. */
    boolean couldHaveFoundWhat(Walk other) {
      int found = other.run.sendOf(other.poll().post());
      if (found < 0) {
        return !hasMissed(other.poll());
      }
      int send =
          run.inboxes.pendingAt(
              poll().position(),
              other.run.events.communicators()[found],
              other.run.rankOf[found],
              other.run.events.tags()[found]);
      return send >= 0 && !run.causality.isAfter(send, poll().position());
    }
  }

  private final Walk a;
  private final Walk b;
  private final Suspect suspect;

  private PollCheck(Side a, Side b, Lanes.Lane lane, Suspect suspect) {
    this.a = new Walk(a, lane);
    this.b = new Walk(b, lane);
    this.suspect = suspect;
  }

  static void compare(Side a, Side b, Suspects suspects) {
    for (Lanes.Lane lane : a.run.pollLanes.all()) {
      new PollCheck(a, b, lane, suspects.of(lane.path(), Source.Cause.COMPLETION_ORDER)).walk();
    }
  }

  private static boolean hasMissed(Poll poll) {
    return poll.outcome() == Poll.Outcome.MISSED;
  }

  private void walk() {
    boolean isCounted = false;
    while (a.hasMore() && b.hasMore()) {
      boolean missedInA = hasMissed(a.poll());
      boolean missedInB = hasMissed(b.poll());
      boolean varied =
          !(missedInA && missedInB)
              && ((outcomesDiffer() && nextEventsDiffer()) || batchesDiffer());
      if (varied) {
        noteVariation();
        suspect.varied += isCounted ? 0 : 1;
      }
      // A run that missed catches up with its later polls, unless the outcome was ignored.
      boolean catchesUp = varied && missedInA != missedInB;
      suspect.calls += isCounted || (missedInA && missedInB) ? 0 : 1;
      isCounted = catchesUp;
      a.next += catchesUp && missedInB ? 0 : 1;
      b.next += catchesUp && missedInA ? 0 : 1;
    }
  }

  private boolean outcomesDiffer() {
    return hasMissed(a.poll()) != hasMissed(b.poll())
        || (a.poll().key() != b.poll().key() && (a.hadAChoice() || b.hadAChoice()));
  }

  private boolean nextEventsDiffer() {
    int inA = a.poll().position();
    int inB = b.poll().position();
    return a.run.intent(inA) != b.run.intent(inB)
        || (completesReceive() && a.run.events.signatures()[inA] != b.run.events.signatures()[inB]);
  }

  private boolean completesReceive() {
    return a.poll().outcome() == Poll.Outcome.RECEIVED
        || b.poll().outcome() == Poll.Outcome.RECEIVED;
  }

  /** One run got two receives from one call, and the other worked in between. */
  private boolean batchesDiffer() {
    return completesReceive()
        && ((!a.poll().startsCall() && b.didWorkBetween())
            || (!b.poll().startsCall() && a.didWorkBetween()));
  }

  private void noteVariation() {
    int rank = a.poll().rank();
    int inA = a.poll().position();
    int inB = b.poll().position();
    a.side.noteChoice(rank, inA, inA);
    b.side.noteChoice(rank, inB, inB);
    boolean isDirect = a.poll().post() >= 0 || b.poll().post() >= 0;
    if ((suspect.proof == null || (isDirect && suspect.alternative != 0))
        && (a.couldHaveFoundWhat(b) || b.couldHaveFoundWhat(a))) {
      suspect.proof =
          new PairFindings.Proof(
              Examples.of(rank, a.run, describe(a, b), b.run, describe(b, a)), null, List.of());
      suspect.alternative =
          isDirect || a.run.path(inA).id() != b.run.path(inB).id() ? 0 : a.run.path(inA).id();
    }
    if (suspect.proof != null) {
      a.side.noteCause(inA, suspect);
      b.side.noteCause(inB, suspect);
    }
  }

  private String describe(Walk own, Walk other) {
    String outcome = Examples.poll(own.run, own.poll());
    if (outcomesDiffer()) {
      return outcome;
    }
    return outcome
        + (other.poll().startsCall() ? " together with the one before" : " only in a later call");
  }
}
