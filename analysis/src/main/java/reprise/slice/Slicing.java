package reprise.slice;

/**
 * Where runs are cut into slices.
 *
 * @param length of a slice, where the policy takes one: ticks, nanoseconds or vertices
 * @param endpoints whether a slice also holds the far ends of the messages that leave it
 */
public record Slicing(
    Policy policy, Clock clock, long length, long overlap, Selection ranks, boolean endpoints) {
  public static final Slicing AUTO = of(Policy.AUTO);
  public static final Slicing BARRIERS = of(Policy.BARRIERS);

  /** What bounds a slice. */
  public enum Policy {
    /** Barriers, or synchronising collectives where there are too few; merged if many. */
    AUTO,
    /** Every world-wide blocking barrier. */
    BARRIERS,
    /** Every world-wide blocking collective that synchronises. */
    COLLECTIVES,
    /** A slice of fixed length ends at each barrier. */
    BEFORE_BARRIERS,
    /** Slices of fixed length follow each other from the start, and may overlap. */
    WINDOWS
  }

  /** What a length is measured in, on each rank by itself. */
  public enum Clock {
    LOGICAL,
    WALL,
    VERTICES
  }

  public static Slicing of(Policy policy) {
    return new Slicing(policy, Clock.LOGICAL, 0, 0, Selection.ALL, true);
  }

  /** Whether slice n ends at the barrier that ends a pattern's level n. */
  public boolean followsLevels() {
    return policy == Policy.BARRIERS || policy == Policy.BEFORE_BARRIERS;
  }
}
