package reprise.source;

import reprise.graph.Timeline;

/** What a rank did, in words. */
final class Examples {
  private Examples() {}

  /** The earlier run comes first. */
  static Source.Example of(int rank, AlignedRun a, String inA, AlignedRun b, String inB) {
    return a.number < b.number
        ? new Source.Example(rank, a.number, inA, b.number, inB)
        : new Source.Example(rank, b.number, inB, a.number, inA);
  }

  static String match(Timeline.Wildcard wildcard) {
    return wildcard.sender() < 0
        ? "got no message"
        : "got this message from rank " + wildcard.sender();
  }

  static String poll(AlignedRun run, Timeline.Poll poll) {
    int send = run.sendOf(poll.post());
    if (send >= 0) {
      return "found the message from rank "
          + run.rankOf[send]
          + " with tag "
          + run.events.tags()[send];
    }

    String outcome =
        poll.outcome() == Timeline.Poll.Outcome.MISSED
            ? "found nothing yet"
            : run.picksFromSet(poll)
                ? "found request " + poll.key() + " complete"
                : "found it complete";
    return outcome + " and then " + event(run, poll.position());
  }

  /** The other vertex is -1 if that run has no event in its place. */
  static Source.Example ofEvents(int rank, AlignedRun a, int inA, AlignedRun b, int inB) {
    String first = event(a, inA);
    String second = inB < 0 ? "did not" : event(b, inB);
    if (first.equals(second)) {
      boolean isElsewhere = a.events.communicators()[inA] != b.events.communicators()[inB];
      second +=
          isElsewhere
              ? " on another communicator"
              : a.path(inA).function().equals(b.path(inB).function())
                  ? ", but not the same message"
                  : " with " + b.path(inB).function();
    }
    return of(rank, a, first, b, second);
  }

  private static String event(AlignedRun run, int vertex) {
    long size = run.events.bytes()[vertex];
    String bytes = size + (size == 1 ? " byte" : " bytes");
    int peer = run.events.peers()[vertex];
    String tag = " with tag " + run.events.tags()[vertex];
    String called = "called " + run.path(vertex).function();
    return switch (run.graph.kind(vertex)) {
      case SEND -> "sent " + bytes + " to rank " + peer + tag;
      case RECEIVE -> "received " + bytes + " from rank " + peer + tag;
      case COLLECTIVE -> called + " with " + bytes + (peer < 0 ? "" : " and root " + peer);
      case INIT, BARRIER, FINALIZE -> called;
    };
  }
}
