package reprise.factor;

import java.util.List;

/**
 * One way in which a follow-up run can vary a factor. recorder/factors/aspects.def has the same.
 */
public enum Aspect {
  OTHER_CLOCK(Factor.CLOCK, "another run's clock"),
  OTHER_MACHINE(Factor.MACHINE, "another run's figures about the machine"),
  OTHER_RANDOM(Factor.RANDOM, "other random bytes and process ids"),
  OTHER_LISTING(Factor.LISTING, "another run's order of names in folders"),
  REVERSED_LISTING(Factor.LISTING, "the names in folders reversed"),
  HEAP(Factor.MEMORY, "other bytes in newly allocated memory"),
  STACK(Factor.MEMORY, "other bytes on the fresh stack"),
  ADDRESSES(Factor.MEMORY, "other addresses and alignment"),
  THREAD_ORDER(Factor.THREADS, "threads held back in another order"),
  THREAD_TEAMS(Factor.THREADS, "several threads");

  /** What ordinary runs may never vary, although the language and the system allow it. */
  public static final List<Aspect> OF_LUCK =
      List.of(HEAP, STACK, ADDRESSES, REVERSED_LISTING, THREAD_ORDER);

  private final Factor factor;
  private final String change;

  Aspect(Factor factor, String change) {
    this.factor = factor;
    this.change = change;
  }

  /** The one that gives another run's values of a recorded factor. */
  public static Aspect otherValuesOf(Factor factor) {
    return valueOf("OTHER_" + factor.name());
  }

  public Factor factor() {
    return factor;
  }

  /** Words that follow "with". */
  public String change() {
    return change;
  }

  /** Whether it comes in through calls, one of which can be an origin. */
  public boolean hasCalls() {
    return this != STACK && this != ADDRESSES;
  }
}
