package reprise.trace;

/** What a record of a call says. The order is that of the trace format, from code 1. */
public enum Operation {
  /** A call that moved no message, such as the completion of a send. */
  CALL,
  INIT,
  FINALIZE,
  SEND,
  /** A receive is posted, with its wildcards. */
  POST,
  /** A posted receive completes, with its wildcards resolved. */
  RECEIVED,
  /** What a successful probe asked for. */
  PROBE,
  /** What that probe found. */
  FOUND,
  COLLECTIVE,
  /** A poll failed. Its next failures are only counted, until the thread does something else. */
  MISSED,
  /** A poll succeeded, or a call picked a request from a set. What it found follows. */
  ANSWERED;

  boolean hasEnvelope() {
    return compareTo(SEND) >= 0 && compareTo(COLLECTIVE) <= 0;
  }
}
