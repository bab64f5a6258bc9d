package reprise.diagnosis;

import static reprise.diagnosis.PlaceJudge.at;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.output.Difference;
import reprise.output.Differences;
import reprise.output.Fit;
import reprise.output.Positions;

/** Where in one of the base's texts the experiments have shown measurements. */
final class TimedText {
  private static final int LEAST_ROWS = 3;

  /** The lines that the stretched run does not have where the base has them. */
  final Positions lost;

  /** The lines that hold a measurement. */
  final Positions timed;

  /**
   * Those of them that stand in a table: one after another, and each with a name of its own. One
   * line that says how a run ended, and the steps of a log, are no rows.
   */
  final Positions rows;

  private final List<Difference> stretchedNumbers;

  TimedText(String file, Differences doubled, Differences stretched) {
    List<Difference> doubledNumbers = placesIn(file, doubled, false);
    stretchedNumbers = placesIn(file, stretched, false);
    lost = union(placesIn(file, stretched, true), Difference::positions).known();
    timed =
        union(doubledNumbers, found -> at(found, Fit.SCALED_PRECISELY))
            .and(union(doubledNumbers, found -> at(found, Fit.SCALED)).within(lost))
            .and(union(stretchedNumbers, found -> stretchedAndNotRefuted(found, doubled)));
    rows =
        rowsAmong(
            Stream.concat(doubledNumbers.stream(), stretchedNumbers.stream()).toList(), timed);
  }

  private static List<Difference> placesIn(String file, Differences all, boolean wholeLines) {
    return all.found().values().stream()
        .filter(found -> found.place().kind() == Difference.Kind.LINE)
        .filter(
            found -> found.place().file().equals(file) && found.place().isWholeLine() == wholeLines)
        .toList();
  }

  private static Positions union(List<Difference> places, Function<Difference, Positions> part) {
    return Positions.union(places.stream().map(part).toList());
  }

  /**
   * Where a number has moved far under the stretched clock, and doubling has not said otherwise.
   */
  static Positions stretchedAndNotRefuted(Difference far, Differences doubled) {
    Difference twice = doubled.found().get(far.place());
    return at(far, Fit.STRETCHED)
        .within(at(twice, Fit.SCALED, Fit.SCALED_ROUGHLY).and(at(far, Fit.TINY)));
  }

  /** A table that is printed again has the same shapes, so its first printing stands for all. */
  private static Positions rowsAmong(List<Difference> numbers, Positions timed) {
    NavigableMap<Long, List<Difference>> byFirstLine = new TreeMap<>();
    for (Difference number : numbers) {
      long first = number.positions().first();
      if (first >= 0 && number.positions().within(timed).first() == first) {
        byFirstLine.computeIfAbsent(first, unused -> new ArrayList<>()).add(number);
      }
    }
    List<Difference> inTables = new ArrayList<>();
    List<Difference> table = new ArrayList<>();
    for (Map.Entry<Long, List<Difference>> line : byFirstLine.entrySet()) {
      table.addAll(line.getValue());
      Long next = byFirstLine.higherKey(line.getKey());
      // A name that differs from an earlier one only in a number has that one's shape.
      if (next == null || !line.getValue().get(0).isFollowedAt(next, timed)) {
        if (table.stream().map(found -> found.place().shape()).distinct().count() >= LEAST_ROWS) {
          inTables.addAll(table);
        }
        table.clear();
      }
    }
    return union(inTables, Difference::positions).known().within(timed);
  }

  /**
   * A 0 or a 2 in a row of times may move in no experiment, so the other rows speak for it. Returns
   * how one of them differs in that column of the stretched run, in one of these ways if any are
   * given.
   */
  @Nullable Difference inSameColumn(Difference difference, Fit... fits) {
    return allInSameColumn(difference, fits).findFirst().orElse(null);
  }

  Stream<Difference> allInSameColumn(Difference difference, Fit... fits) {
    Difference.Place place = difference.place();
    if (place.kind() != Difference.Kind.LINE || !difference.positions().lieWithin(rows)) {
      return Stream.empty();
    }
    return stretchedNumbers.stream()
        .filter(other -> other.place().numbersAfter() == place.numbersAfter())
        .filter(other -> other.hasLayoutOf(difference))
        .filter(
            other ->
                !(fits.length == 0 ? other.positions() : at(other, fits)).within(rows).isEmpty());
  }
}
