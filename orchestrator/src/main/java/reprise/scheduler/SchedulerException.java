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

  /** Refuses a value by the character that the scheduler has no way to quote. */
  public static SchedulerException cannotTake(String scheduler, String character, String where) {
    String name =
        character.equals("\n")
            ? "a line break"
            : Character.isISOControl(character.charAt(0))
                ? "a control character"
                : "the character " + character;
    return new SchedulerException(
        Kind.REFUSED, scheduler + " cannot take " + name + " in " + where);
  }
}
