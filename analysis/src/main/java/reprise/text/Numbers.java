package reprise.text;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers for people to read, the same in every locale. */
public final class Numbers {
  /** A number as programs print it and users type it, which a double can hold. */
  public static final Pattern DECIMAL =
      Pattern.compile("[+-]?([0-9]{1,30}\\.?[0-9]*|\\.[0-9]+)([eEdD][+-]?[0-9]{1,2})?");

  private static final int MOST_STRETCHES = 12;

  private Numbers() {}

  /** Takes a {@link #DECIMAL}. Fortran writes the exponent of a double with a D. */
  public static double parse(String decimal) {
    return Double.parseDouble(decimal.replaceFirst("[dD]", "e"));
  }

  /** At most {@code places} decimals, and no zeros at the end. */
  public static String rounded(double value, int places) {
    return BigDecimal.valueOf(value)
        .setScale(places, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }

  /** Such as "1 run" and "1,200 runs". */
  public static String counted(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  public static String significant(double value, int digits) {
    BigDecimal rounded =
        BigDecimal.valueOf(value).round(new MathContext(digits)).stripTrailingZeros();
    return Math.abs(value) < 1e-6 && value != 0 ? rounded.toString() : rounded.toPlainString();
  }

  /** To two digits, in a unit that needs no leading zeros. */
  public static String seconds(double seconds) {
    if (seconds >= 0.1 || seconds == 0) {
      return (seconds < 100 ? significant(seconds, 2) : rounded(seconds, 0)) + " s";
    }
    return seconds >= 1e-3
        ? significant(seconds * 1e3, 2) + " ms"
        : significant(seconds * 1e6, 2) + " µs";
  }

  /** For a forecast, such as "40 s" or "2.5 h". */
  public static String roughly(double seconds) {
    if (seconds < 100) {
      return Math.max(1, Math.round(seconds)) + " s";
    }
    return seconds < 6000 ? Math.round(seconds / 60) + " min" : rounded(seconds / 3600, 1) + " h";
  }

  public static String level(double level) {
    return rounded(level, 9);
  }

  public static String correlation(@Nullable Double value) {
    return value == null
        ? "undefined"
        : BigDecimal.valueOf(value).setScale(2, RoundingMode.HALF_UP).toPlainString();
  }

  /** Only nothing is 0%, and only everything is 100%. */
  public static String percent(double share) {
    return share > 0 && share < 0.005
        ? "under 1%"
        : share < 1 && share >= 0.995 ? "over 99%" : rounded(100 * share, 0) + "%";
  }

  /** Such as "1, 3 to 5". Takes ascending numbers. */
  public static String stretches(List<Integer> numbers) {
    List<String> parts = new ArrayList<>();
    for (int first = 0, last = 0; first < numbers.size(); first = ++last) {
      while (last + 1 < numbers.size() && numbers.get(last + 1) == numbers.get(last) + 1) {
        last++;
      }
      parts.add(
          numbers.get(first)
              + (last == first ? "" : (last == first + 1 ? ", " : " to ") + numbers.get(last)));
    }
    return firstOf(parts, MOST_STRETCHES, ", ");
  }

  /** Lists at most so many items, and says if there are more. */
  public static String firstOf(List<?> items, int most, String separator) {
    return items.stream().limit(most).map(String::valueOf).collect(joining(separator))
        + (items.size() > most ? " and more" : "");
  }
}
