package reprise.scheduler;

import java.time.Duration;

/**
 * What a scheduler can do.
 *
 * @param allocates whether it gives each job nodes of its own. Otherwise all jobs share this
 *     machine, one after another, and ask for nothing.
 * @param keepsJobsWithoutDriver whether the command that submits may return, and the user log out
 * @param hasArrays whether one submission can make several jobs. Otherwise each array that it is
 *     given has one element.
 * @param shortestPoll how often it may be asked about jobs while they are changing
 * @param longestPoll how rarely it is asked while they are not
 */
public record Capabilities(
    boolean allocates,
    boolean keepsJobsWithoutDriver,
    boolean hasArrays,
    Duration shortestPoll,
    Duration longestPoll) {
  public static final Capabilities BATCH_SYSTEM =
      new Capabilities(true, true, true, Duration.ofSeconds(1), Duration.ofMinutes(1));

  public Capabilities withoutArrays() {
    return new Capabilities(allocates, keepsJobsWithoutDriver, false, shortestPoll, longestPoll);
  }
}
