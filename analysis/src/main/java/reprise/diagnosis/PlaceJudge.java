package reprise.diagnosis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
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

  private static final int LEAST_ROWS = 3;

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
  private final Map<String, Positions> timedLines = new HashMap<>();
  private final Map<String, Positions> rowsOfTables = new HashMap<>();
  private final Map<String, Positions> lostLines = new HashMap<>();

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
      return far.positions().lieWithin(rowsOfTablesOf(place)) && !seen.isSteered;
    }
    return !stretchedAndNotRefuted(far).isEmpty()
        || (place.kind() == Difference.Kind.LINE && asShare(far) instanceof Excused);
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
      boolean movesBeyondOrdinary =
          far.figures().largestChange()
              > BEYOND_ORDINARY_CHANGE * difference.figures().largestChange();
      Positions shown =
          precise
              .and(at(far, Fit.STRETCHED_FULLY))
              .and(movesBeyondOrdinary ? at(far, Fit.STRETCHED).within(exact) : Positions.NONE);
      if (proves(shown, far, difference)) {
        return new Excused(SetAside.Kind.MEASUREMENT, far, Shown.STRETCHED);
      }
    }
    Difference inColumn = isExact ? inSameColumn(stretched, difference, Fit.STRETCHED) : null;
    if (inColumn != null) {
      return new Excused(SetAside.Kind.MEASUREMENT, inColumn, Shown.STRETCHED);
    }
    if (isExact && difference.positions().lieWithin(lostLinesOf(place))) {
      // So long a time may not fit its field, and a row may have dropped out of its table.
      return difference.positions().lieWithin(timedLinesOf(place))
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

  /**
   * A 0 or a 2 in a row of times may move in no experiment, so the other rows speak for it. Returns
   * how one of them differs in the same column, in one of these ways if any are given.
   */
  private @Nullable Difference inSameColumn(Differences run, Difference difference, Fit... fits) {
    Difference.Place place = difference.place();
    if (place.kind() != Difference.Kind.LINE) {
      return null;
    }
    Positions rows = rowsOfTablesOf(place);
    if (!difference.positions().lieWithin(rows)) {
      return null;
    }
    return linesOf(run, place)
        .filter(
            other ->
                !other.place().isWholeLine()
                    && other.place().numbersAfter() == place.numbersAfter())
        .filter(other -> other.hasLayoutOf(difference))
        .filter(
            other ->
                !(fits.length == 0 ? other.positions() : at(other, fits)).within(rows).isEmpty())
        .findFirst()
        .orElse(null);
  }

  private Ruling asShare(Difference difference) {
    Difference.Place place = difference.place();
    Figures figures = difference.figures();
    Difference doubled = seen.doubled.found().get(place);
    Difference later = seen.later.found().get(place);
    Difference byClock = later != null ? later : stretched.found().get(place);
    byClock = byClock != null ? byClock : inSameColumn(stretched, difference);
    Difference widest = later != null ? later.and(difference) : difference;
    if (seen.isSteered
        || figures.least() < 0
        || widest.deviation().relative() < LEADING_DIGITS
        || (doubled != null && !doubled.positions().lieWithin(at(doubled, Fit.KEPT)))) {
      return Unexcused.RESULT;
    }
    // A whole number beside a time is mostly a count, but a table may have its % in its heading.
    boolean isWhole = !figures.hasFractions();
    if (isWhole && !figures.isPercentage() && (doubled != null || figures.greatest() > 100)) {
      return Unexcused.RESULT;
    }
    Positions besideTimes = isWhole ? rowsOfTablesOf(place) : timedLinesOf(place);
    if (byClock != null
        && (figures.isPercentage() || difference.positions().lieWithin(besideTimes))) {
      return new Excused(
          SetAside.Kind.SHARE, byClock, later != null ? Shown.LATER : Shown.STRETCHED);
    }
    boolean hasOtherNumbers = place.shape().indexOf('#') != place.shape().lastIndexOf('#');
    return seen.stretched == null && (figures.isPercentage() || hasOtherNumbers)
        ? Unexcused.UNSETTLED
        : Unexcused.RESULT;
  }

  private Ruling asRow(Difference difference) {
    Difference.Place place = difference.place();
    if (seen.isSteered) {
      return Unexcused.RESULT;
    }
    Positions rows = rowsOfTablesOf(place);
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

  /**
   * The timed lines that stand in a table: one after another, and each with a name of its own. One
   * line that says how a run ended, and the steps of a log, are no rows.
   */
  private Positions rowsOfTablesOf(Difference.Place place) {
    Positions timed = timedLinesOf(place);
    return rowsOfTables.computeIfAbsent(
        place.file(),
        unused -> {
          NavigableMap<Long, List<Difference>> byFirstLine = new TreeMap<>();
          Stream.of(seen.doubled, stretched)
              .flatMap(run -> linesOf(run, place))
              .filter(found -> !found.place().isWholeLine() && found.positions().first() >= 0)
              .filter(found -> found.positions().within(timed).first() == found.positions().first())
              .forEach(
                  found ->
                      byFirstLine
                          .computeIfAbsent(found.positions().first(), start -> new ArrayList<>())
                          .add(found));
          Positions rows = Positions.NONE;
          List<Difference> table = new ArrayList<>();
          for (Map.Entry<Long, List<Difference>> line : byFirstLine.entrySet()) {
            table.addAll(line.getValue());
            Long next = byFirstLine.higherKey(line.getKey());
            if (next == null || !line.getValue().get(0).isFollowedAt(next)) {
              if (table.stream().map(found -> found.place().shape()).distinct().count()
                  >= LEAST_ROWS) {
                rows = table.stream().map(Difference::positions).reduce(rows, Positions::and);
              }
              table.clear();
            }
          }
          return rows.known().within(timed);
        });
  }

  /** The lines of the place's text that are shown to hold a measurement. */
  private Positions timedLinesOf(Difference.Place place) {
    return timedLines.computeIfAbsent(
        place.file(),
        unused ->
            union(
                    seen.doubled,
                    place,
                    doubled ->
                        at(doubled, Fit.SCALED_PRECISELY)
                            .and(at(doubled, Fit.SCALED).within(lostLinesOf(place))))
                .and(union(stretched, place, this::stretchedAndNotRefuted)));
  }

  private Positions stretchedAndNotRefuted(Difference far) {
    Difference doubled = seen.doubled.found().get(far.place());
    return at(far, Fit.STRETCHED)
        .within(at(doubled, Fit.SCALED, Fit.SCALED_ROUGHLY).and(at(far, Fit.TINY)));
  }

  /** The lines of the place's text that the stretched run does not have where the base has them. */
  private Positions lostLinesOf(Difference.Place place) {
    Positions lost = lostLines.get(place.file());
    if (lost == null) {
      lost =
          union(
              stretched,
              place,
              far -> far.place().isWholeLine() ? far.positions().known() : Positions.NONE);
      lostLines.put(place.file(), lost);
    }
    return lost;
  }

  private static Positions union(
      Differences differences, Difference.Place beside, Function<Difference, Positions> part) {
    return linesOf(differences, beside).map(part).reduce(Positions.NONE, Positions::and);
  }

  private static Stream<Difference> linesOf(Differences differences, Difference.Place beside) {
    return differences.found().values().stream()
        .filter(found -> found.place().kind() == Difference.Kind.LINE)
        .filter(found -> found.place().file().equals(beside.file()));
  }

  private static Positions at(@Nullable Difference difference, Fit... fits) {
    return difference == null ? Positions.NONE : difference.figures().at(fits);
  }
}
