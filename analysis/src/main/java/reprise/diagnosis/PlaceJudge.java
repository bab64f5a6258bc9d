package reprise.diagnosis;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.output.Difference;
import reprise.output.Differences;
import reprise.output.Figures;
import reprise.output.Fit;
import reprise.output.Positions;
import reprise.results.SetAside;

/**
 * Decides from experiments whether a place at which a run differs from the base is a result.
 *
 * <p>A place stands for one number in all lines of one shape, so each of its lines has to pass by
 * itself. A <i>measurement</i> doubles or halves with the clock. A result that is drawn from few
 * values may do so by chance, so that is believed only of a number with many digits, or of one that
 * also moves far when the clock is stretched. A <i>share</i> changes with the clock alone and is
 * left as it is by doubling. A <i>row</i> holds a measurement, in a text whose rows come, go or
 * move with the clock alone. How a number looks can rule these out, but never shows one.
 */
final class PlaceJudge {
  /** Rounding changes a sum in later digits than this, and a time changes in earlier ones. */
  private static final double LEADING_DIGITS = 1e-5;

  /** A result with few values moves as far between any two runs. */
  private static final double BEYOND_ORDINARY_CHANGE = 1.5;

  /**
   * How the varied runs differ from the base.
   *
   * @param stretched null if that run has not been made
   * @param unaccounted how {@code later} differs from the run whose durations it got
   * @param isSteered whether the program took another course under doubled durations
   * @param drawsRandom whether {@code doubled} also had other random bytes
   */
  record Seen(
      Differences doubled,
      Differences later,
      @Nullable Differences stretched,
      Differences unaccounted,
      boolean isSteered,
      boolean drawsRandom) {}

  /** What a place is. */
  sealed interface Ruling {}

  /** {@code evidence} is how the base differs there from the run that shows it. */
  record Excused(SetAside.Kind kind, Difference evidence, Shown by) implements Ruling {}

  /**
   * A share that a result with few values could mimic, until the run's own clock has been tried.
   */
  record Probable(Excused share) implements Ruling {}

  enum Unexcused implements Ruling {
    RESULT,
    /** It may be a measurement, and the runs at hand do not show that. */
    UNSETTLED
  }

  /** Which experiment. */
  enum Shown {
    DOUBLED,
    LATER,
    STRETCHED
  }

  private final Seen seen;
  private final Differences stretched;
  private final Map<String, TimedText> texts = new HashMap<>();

  PlaceJudge(Seen seen) {
    this.seen = seen;
    stretched = seen.stretched != null ? seen.stretched : Differences.NONE;
  }

  /** Whether no experiment could set it aside, as a missing file or a line without numbers. */
  static boolean isBeyondExcuse(Difference difference) {
    Difference.Place place = difference.place();
    return place.kind() != Difference.Kind.DIGEST
        && (difference.positions().isEmpty()
            || (place.isWholeLine()
                && (!difference.positions().isComplete() || !place.shape().contains("#"))));
  }

  Ruling judge(Difference difference) {
    Difference.Place place = difference.place();
    if (place.kind() == Difference.Kind.DIGEST) {
      // Nothing tells which part of the file follows the clock.
      return seen.later.found().containsKey(place) ? Unexcused.UNSETTLED : Unexcused.RESULT;
    }
    if (place.isNamed() || isBeyondExcuse(difference) || isUnaccounted(place)) {
      return Unexcused.RESULT;
    }
    if (place.isWholeLine()) {
      return asRow(difference);
    }
    Ruling asMeasurement = asMeasurement(difference);
    if (asMeasurement instanceof Excused || place.kind() != Difference.Kind.LINE) {
      return asMeasurement;
    }
    Ruling asShare = asShare(difference);
    return asShare == Unexcused.RESULT ? asMeasurement : asShare;
  }

  /** Takes how the stretched run differs at a place at which no ordinary run has to. */
  boolean followsClockAlone(Difference far) {
    Difference.Place place = far.place();
    if (place.isNamed() || far.positions().isEmpty() || isUnaccounted(place)) {
      return false;
    }
    if (place.isWholeLine()) {
      return far.positions().lieWithin(textOf(place).rows) && !seen.isSteered;
    }
    return !TimedText.stretchedAndNotRefuted(far, seen.doubled).isEmpty()
        || (place.kind() == Difference.Kind.LINE && !(asShare(far) instanceof Unexcused));
  }

  /** Another run's durations did not give that run's value, so more than they decide it. */
  private boolean isUnaccounted(Difference.Place place) {
    if (place.isWholeLine()) {
      // A line with other words is another place in each pair of runs.
      return seen.unaccounted.found().keySet().stream()
          .anyMatch(other -> other.isWholeLine() && other.file().equals(place.file()));
    }
    Difference left = seen.unaccounted.found().get(place);
    return left != null && !left.positions().lieWithin(left.figures().at(Fit.KEPT));
  }

  private Ruling asMeasurement(Difference difference) {
    Difference.Place place = difference.place();
    Difference doubled = seen.doubled.found().get(place);
    Positions scaled = at(doubled, Fit.SCALED);
    Positions tooSmallToShow =
        difference
            .figures()
            .at(Fit.TINY)
            .without(doubled == null ? Positions.NONE : doubled.positions());
    Positions exact = scaled.and(tooSmallToShow);
    if (!difference.positions().lieWithin(exact.and(at(doubled, Fit.SCALED_ROUGHLY)))) {
      return Unexcused.RESULT;
    }
    // The work that a program does within a time budget halves as a rate does.
    if (seen.isSteered && doubled != null && doubled.figures().has(Fit.HALVED)) {
      return Unexcused.RESULT;
    }
    Difference far = stretched.found().get(place);
    boolean followsClock =
        !seen.drawsRandom || far != null || seen.later.found().containsKey(place);
    Positions precise = followsClock ? at(doubled, Fit.SCALED_PRECISELY) : Positions.NONE;
    if (doubled != null && proves(precise, doubled, difference)) {
      return new Excused(SetAside.Kind.MEASUREMENT, doubled, Shown.DOUBLED);
    }
    if (seen.stretched == null) {
      return Unexcused.UNSETTLED;
    }
    boolean isExact = difference.positions().lieWithin(exact);
    if (far != null) {
      Positions shown =
          precise
              .and(at(far, Fit.STRETCHED_FULLY))
              .and(
                  movesBeyondOrdinary(far, difference)
                      ? at(far, Fit.STRETCHED).within(exact)
                      : Positions.NONE);
      if (proves(shown, far, difference)) {
        return new Excused(SetAside.Kind.MEASUREMENT, far, Shown.STRETCHED);
      }
    }
    Difference inColumn = isExact ? textOf(place).inSameColumn(difference, Fit.STRETCHED) : null;
    if (inColumn != null) {
      return new Excused(SetAside.Kind.MEASUREMENT, inColumn, Shown.STRETCHED);
    }
    if (isExact && difference.positions().lieWithin(textOf(place).lost)) {
      // So long a time may not fit its field, and a row may have dropped out of its table.
      return difference.positions().lieWithin(textOf(place).timed)
          ? new Excused(
              SetAside.Kind.MEASUREMENT, doubled != null ? doubled : difference, Shown.DOUBLED)
          : Unexcused.UNSETTLED;
    }
    return difference.positions().lieWithin(precise.and(at(far, Fit.STRETCHED)))
        ? Unexcused.UNSETTLED
        : Unexcused.RESULT;
  }

  /**
   * A brief step may show in no experiment, so one line speaks for the others of its shape if they
   * print their number alike. No value of a dataset and no byte speaks for another.
   */
  private static boolean proves(Positions shown, Difference evidence, Difference difference) {
    return difference.positions().lieWithin(shown)
        || (difference.place().kind() == Difference.Kind.LINE
            && !shown.isEmpty()
            && evidence.figures().unit() == difference.figures().unit());
  }

  private Ruling asShare(Difference difference) {
    Difference.Place place = difference.place();
    Figures figures = difference.figures();
    Difference doubled = seen.doubled.found().get(place);
    Difference later = seen.later.found().get(place);
    Difference byClock = later != null ? later : stretched.found().get(place);
    byClock = byClock != null ? byClock : textOf(place).inSameColumn(difference);
    Difference widest = later != null ? later.and(difference) : difference;
    if (seen.isSteered
        || figures.least() < 0
        || widest.deviation().relative() < LEADING_DIGITS
        || !isKept(difference, doubled)) {
      return Unexcused.RESULT;
    }
    // A whole number beside a time is mostly a count, but a table may have its % in its heading.
    boolean isWhole = !figures.hasFractions();
    if (isWhole && !figures.isPercentage() && figures.greatest() > 100) {
      return Unexcused.RESULT;
    }
    Positions besideTimes = isWhole ? textOf(place).rows : textOf(place).timed;
    if (byClock != null
        && (figures.isPercentage() || difference.positions().lieWithin(besideTimes))) {
      var share =
          new Excused(SetAside.Kind.SHARE, byClock, later != null ? Shown.LATER : Shown.STRETCHED);
      if (isBeyondChance(difference)) {
        return share;
      }
      return seen.stretched == null ? Unexcused.UNSETTLED : new Probable(share);
    }
    boolean hasOtherNumbers = place.shape().indexOf('#') != place.shape().lastIndexOf('#');
    return seen.stretched == null && (figures.isPercentage() || hasOtherNumbers)
        ? Unexcused.UNSETTLED
        : Unexcused.RESULT;
  }

  /**
   * Each line has to have moved by itself. Doubling leaves a result with few values alone by
   * chance, but no clock moves that further than ordinary runs do.
   */
  private boolean isBeyondChance(Difference share) {
    Difference far = stretched.found().get(share.place());
    Positions moved =
        Positions.union(
            Stream.of(seen.later.found().get(share.place()), far)
                .filter(Objects::nonNull)
                .map(Difference::positions)
                .toList());
    if (!share.figures().isCoarse()) {
      return share.positions().lieWithin(moved);
    }
    // Rounding alone makes a share that is next to nothing, or next to all, flicker.
    boolean flickers =
        share.figures().largestChange() <= BEYOND_ORDINARY_CHANGE * share.figures().unit();
    return (flickers || share.positions().lieWithin(moved))
        && Stream.concat(Stream.ofNullable(far), textOf(share.place()).allInSameColumn(share))
            .anyMatch(other -> movesBeyondOrdinary(other, share));
  }

  private static boolean movesBeyondOrdinary(Difference far, Difference ordinary) {
    return far.figures().largestChange()
        > BEYOND_ORDINARY_CHANGE * ordinary.figures().largestChange();
  }

  /** Whether doubling has left a share as it was, given how that run differs there, if at all. */
  static boolean isKept(Difference share, @Nullable Difference doubled) {
    // A whole number without a percent sign is mostly a count, so it may not even be rounded anew.
    boolean mayBeRounded = share.figures().hasFractions() || share.figures().isPercentage();
    return doubled == null
        || (mayBeRounded && doubled.positions().lieWithin(at(doubled, Fit.KEPT)));
  }

  private Ruling asRow(Difference difference) {
    Difference.Place place = difference.place();
    if (seen.isSteered) {
      return Unexcused.RESULT;
    }
    Positions rows = textOf(place).rows;
    for (Shown by : List.of(Shown.LATER, Shown.STRETCHED)) {
      for (Difference moved : (by == Shown.LATER ? seen.later : stretched).found().values()) {
        if (moved.place().isWholeLine()
            && moved.place().file().equals(place.file())
            && moved.positions().lieWithin(rows)
            && difference.positions().lieWithin(rows)) {
          return new Excused(SetAside.Kind.ROW, moved, by);
        }
      }
    }
    return seen.stretched == null ? Unexcused.UNSETTLED : Unexcused.RESULT;
  }

  private TimedText textOf(Difference.Place place) {
    return texts.computeIfAbsent(
        place.file(), file -> new TimedText(file, seen.doubled, stretched));
  }

  static Positions at(@Nullable Difference difference, Fit... fits) {
    return difference == null ? Positions.NONE : difference.figures().at(fits);
  }
}
