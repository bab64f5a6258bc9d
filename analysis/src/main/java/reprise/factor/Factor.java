package reprise.factor;

import java.util.List;

/**
 * Something that a program gets from outside and that can change. The first four are recorded, in
 * the order of recorder/factor_format.h. The runner knows the other two by name.
 */
public enum Factor {
  CLOCK("the clock", "clock"),
  MACHINE("figures about the machine", "figures about the machine"),
  RANDOM("random bytes or process ids", "random bytes and process ids"),
  LISTING("the order of a folder's names", "order of names in folders"),
  MEMORY("addresses or unset memory", "fixed addresses and zeroed memory"),
  THREADS("threads", "one thread");

  public static final List<Factor> RECORDED = List.of(CLOCK, MACHINE, RANDOM, LISTING);

  private final String cause;
  private final String held;

  Factor(String cause, String held) {
    this.cause = cause;
    this.held = held;
  }

  /** Follows "because of". */
  public String cause() {
    return cause;
  }

  /** Follows "with", and for a recorded factor "with the same" or "with run 2's". */
  public String held() {
    return held;
  }
}
