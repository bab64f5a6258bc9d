package reprise.factor;

import static reprise.factor.FactorRecord.SECOND_NANOS;

import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;

/** What is done to recorded times and figures before a follow-up run gets them. */
public enum Variation {
  AS_RECORDED,

  /** A later start, and the same durations. Seeds change, and so do all fields of a date. */
  LATER,

  /** A later start, with all durations and all use doubled, and what is available halved. */
  DOUBLED,

  /**
   * Durations are many times as long, and none is zero. That shows timers that print so few digits
   * that doubling does not. A program may well notice, so such a run is evidence only.
   */
  STRETCHED;

  /** By how much {@link #STRETCHED} multiplies durations. */
  public static final int TIMES_STRETCHED = 64;

  /** A program may refuse to run with next to no memory, so figures are stretched less. */
  public static final int FIGURES_STRETCHED = 8;

  /**
   * Half a second leaves milliseconds, and the rounding of a date that is held in a double, as they
   * were. So the data that a program sends of its durations keeps its digests.
   */
  private static final long HALF_A_SECOND = SECOND_NANOS / 2;

  private static final long LATER_DATE = (26 * 3600 + 7 * 60 + 11) * SECOND_NANOS + HALF_A_SECOND;

  /** A multiplicative generator would turn a seed that is exactly doubled into a doubled result. */
  private static final long ODD_OFFSET = 7_001;

  /** All readings of a series together are put off by about this much, besides the stretching. */
  private static final long ADDED_TIME = 256 * SECOND_NANOS;

  private static final long LONGEST_TICK = 64 * SECOND_NANOS;

  /** Takes the values in their order. Durations of dates count from {@code startNanos}. */
  LongUnaryOperator of(FactorRecord.Series series, long startNanos, long seed) {
    return switch (series.channel().nature()) {
      case DATE, UPTIME, ELAPSED -> ofTimes(series, series.holdsDates() ? startNanos : 0, seed);
      case USED ->
          this == STRETCHED
              ? withTicks(figure -> figure * FIGURES_STRETCHED, 2 * FIGURES_STRETCHED, 1, seed)
              : figure -> figure * timesFigures();
      case AVAILABLE -> figure -> figure / timesFigures();
      case BYTES, MARKS -> LongUnaryOperator.identity();
    };
  }

  private int timesFigures() {
    return this == DOUBLED ? 2 : this == STRETCHED ? FIGURES_STRETCHED : 1;
  }

  private LongUnaryOperator ofTimes(FactorRecord.Series series, long startNanos, long seed) {
    long unit = Math.max(1, series.channel().unitNanos());
    long start = startNanos / unit;
    // A double would round an uptime otherwise after half a second, and a time near zero after any.
    boolean isUptime = series.channel().nature() == Channel.Nature.UPTIME;
    long later = series.holdsDates() ? LATER_DATE : isUptime ? SECOND_NANOS : 0;
    long tick = Math.min(LONGEST_TICK, ADDED_TIME / Math.max(1, series.count()));
    return switch (this) {
      case AS_RECORDED -> LongUnaryOperator.identity();
      case LATER -> time -> time + later / unit;
      case DOUBLED -> time -> start + 2 * (time - start) + (later + ODD_OFFSET) / unit;
      case STRETCHED ->
          withTicks(time -> start + TIMES_STRETCHED * (time - start), tick, unit, seed);
    };
  }

  /**
   * The ticks are uneven, so that shares of time and the spread among ranks change too. They are
   * added up before they are cut to whole units, or else a clock of seconds would get none.
   */
  private static LongUnaryOperator withTicks(
      LongUnaryOperator stretch, long tick, long unit, long seed) {
    var random = new SplittableRandom(seed);
    long[] added = {0};
    return value -> {
      added[0] += tick / 2 + random.nextLong(tick + 1);
      return stretch.applyAsLong(value) + added[0] / unit;
    };
  }
}
