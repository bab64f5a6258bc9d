package reprise.runner;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Tells whether a job has the time for more. Time for which it was suspended does not count. */
final class JobClock {
  /** For publishing a run, and for a scheduler whose clock is a little ahead. */
  private static final Duration MARGIN = Duration.ofSeconds(5);

  private final LongSupplier nanos;
  private final Duration limit;
  private long startNanos;
  private Duration longestRun = Duration.ZERO;

  /** A {@code limit} of zero is none. */
  JobClock(Duration limit, Duration usedSoFar, LongSupplier nanos) {
    this.limit = limit;
    this.nanos = nanos;
    startNanos = nanos.getAsLong() - usedSoFar.toNanos();
  }

  synchronized Duration used() {
    return Duration.ofNanos(nanos.getAsLong() - startNanos);
  }

  /** All lanes are suspended together, so each reports its share. */
  synchronized void discount(Duration suspension) {
    startNanos += suspension.toNanos();
  }

  synchronized void noteRunSince(Duration began) {
    Duration taken = used().minus(began);
    longestRun = taken.compareTo(longestRun) > 0 ? taken : longestRun;
  }

  /** The first always starts, or a short limit would let no job do anything. */
  synchronized boolean hasTimeForRun() {
    return longestRun.isZero() || isPositive(leftBesideRun());
  }

  /** As much of {@code wanted} as leaves the time for a run after it. */
  synchronized Duration spareOf(Duration wanted) {
    return isPositive(leftBesideRun().minus(wanted)) ? wanted : leftBesideRun();
  }

  /** The next run is taken to be a quarter longer than the longest so far. */
  private Duration leftBesideRun() {
    return left().minus(longestRun.multipliedBy(5).dividedBy(4));
  }

  boolean isAtLimit() {
    return !isPositive(left());
  }

  private Duration left() {
    return limit.isZero() ? Duration.ofDays(365) : limit.minus(used()).minus(MARGIN);
  }

  private static boolean isPositive(Duration time) {
    return time.compareTo(Duration.ZERO) > 0;
  }
}
