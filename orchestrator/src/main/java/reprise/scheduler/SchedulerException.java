package reprise.scheduler;

import java.io.IOException;

/** A scheduler did not do what was asked. */
public final class SchedulerException extends IOException {
  private static final long serialVersionUID = 1;

  /** What the caller can do about it. */
  public enum Kind {
    /** The request is wrong, and would be refused again. */
    REFUSED,
    /** A limit on jobs or arrays was reached; fewer jobs may be accepted. */
    FULL,
    /** No usable answer came. A submission may have made a job all the same. */
    NO_ANSWER
  }

  private final Kind kind;

  public SchedulerException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
