package reprise.factor;

/**
 * One way by which a factor reaches a program, as recorder/factors/channels.def declares it.
 *
 * @param unitNanos 0 unless it gives times
 */
public record Channel(int id, Factor factor, Nature nature, long unitNanos) {
  /** False for the order of threads, which is recorded and handed back with the clock. */
  boolean reachesProgram() {
    return factor != Factor.CLOCK || nature != Nature.BYTES;
  }

  /** What its values mean, in the order of recorder/factor_format.h. */
  public enum Nature {
    /** The time since 1970. */
    DATE,
    /** The time since the machine started. */
    UPTIME,
    /** A time since the process or MPI started. */
    ELAPSED,
    /** How much of something has been used. */
    USED,
    /** How much of something is available. */
    AVAILABLE,
    BYTES,
    /** Numbers that are never varied, such as the hashes of names. */
    MARKS
  }
}
