package reprise.yaml;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprise.files.BadInputException;
import reprise.text.Spelling;

/** The types of single values. Each takes what people type and refuses what is ambiguous. */
public final class Scalars {
  private static final String DECIMAL = "([0-9]{1,18}(?:\\.[0-9]{0,18})?|\\.[0-9]{1,18})";
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?" + DECIMAL + "([eE][+-]?[0-9]{1,2})?");
  private static final Pattern SIZE = Pattern.compile(DECIMAL + " ?(?:([kmgt])(i?b?)|b|bytes?)?");
  private static final Pattern CLOCK =
      Pattern.compile("(?:([0-9]{1,4})-)?([0-9]{1,5}):([0-5]?[0-9]):([0-5]?[0-9])");
  private static final Pattern SPAN =
      Pattern.compile(
          " ?"
              + DECIMAL
              + " ?(us|µs|μs|ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)(?![a-z])");
  private static final Duration LONGEST = Duration.ofDays(3650);

  private Scalars() {}

  public static String word(String text) {
    if (text.isBlank() || text.strip().chars().anyMatch(Character::isISOControl)) {
      throw new BadInputException("this must be one line of text");
    }
    return text.strip();
  }

  public static BigDecimal number(String text) {
    if (!NUMBER.matcher(text.strip()).matches()) {
      String hint =
          text.contains(",") ? "; decimals take a point, and a list is written [1, 2]" : "";
      throw new BadInputException("'" + text + "' is not a number" + hint);
    }
    return new BigDecimal(text.strip());
  }

  public static Function<String, Integer> count(int least, int most) {
    return text -> {
      if (text.strip().matches("[1-9][0-9]{0,2}\\.000")) {
        throw new BadInputException(
            "'" + text + "' could be a decimal or thousands; leave out the point");
      }
      return (int) whole(text, number(text.replace("_", "")), least, most);
    };
  }

  private static long whole(String text, BigDecimal value, long least, long most) {
    if (value.stripTrailingZeros().scale() > 0
        || value.compareTo(BigDecimal.valueOf(least)) < 0
        || value.compareTo(BigDecimal.valueOf(most)) > 0) {
      throw new BadInputException(
          "'" + text + "' must be a whole number from " + least + " to " + most);
    }
    return value.longValue();
  }

  /** From 0 to 1, or a percentage. */
  public static BigDecimal share(String text) {
    String stripped = text.strip();
    BigDecimal value =
        stripped.endsWith("%")
            ? number(stripped.substring(0, stripped.length() - 1)).movePointLeft(2)
            : number(stripped);
    if (value.signum() < 0
        || value.compareTo(BigDecimal.ONE) > 0
        || value.stripTrailingZeros().scale() > 9) {
      throw new BadInputException(
          "'"
              + text
              + "' must be from 0 to 1 with at most 9 decimals, or a percentage such as 50%");
    }
    return value.stripTrailingZeros();
  }

  /** Bytes. KB counts in thousands; K, as schedulers write it, and KiB count in 1024s. */
  public static Function<String, Long> size(long most) {
    return text -> {
      Matcher parts = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
      if (!parts.matches()) {
        throw new BadInputException("'" + text + "' is not a size such as 512, 4KiB or 1MB");
      }
      int power = parts.group(2) == null ? 0 : "kmgt".indexOf(parts.group(2)) + 1;
      BigDecimal unit = BigDecimal.valueOf("b".equals(parts.group(3)) ? 1000 : 1024).pow(power);
      return whole(text, new BigDecimal(parts.group(1)).multiply(unit), 0, most);
    };
  }

  public static Duration duration(String text) {
    if (microseconds(text) < 1000) {
      throw new BadInputException("'" + text + "' must be at least 1ms");
    }
    return Duration.ofMillis(microseconds(text) / 1000);
  }

  public static long microseconds(String text) {
    String typed = text.strip().toLowerCase(Locale.ROOT);
    Matcher clock = CLOCK.matcher(typed);
    BigDecimal micros = BigDecimal.ZERO;
    Matcher span =
        SPAN.matcher(
            clock.matches()
                ? requireNonNullElse(clock.group(1), "0")
                    + "d"
                    + clock.group(2)
                    + "h"
                    + clock.group(3)
                    + "m"
                    + clock.group(4)
                    + "s"
                : typed);
    int end = span.regionEnd();
    while (span.lookingAt()) {
      micros =
          micros.add(
              new BigDecimal(span.group(1)).multiply(BigDecimal.valueOf(microsOf(span.group(2)))));
      span.region(span.end(), end);
    }
    if (span.regionStart() < end || end == 0) {
      boolean lacksUnit = typed.matches("[0-9.:]+");
      throw new BadInputException(
          "'"
              + text
              + (lacksUnit ? "' could be seconds, minutes or hours" : "' is not a time")
              + "; write it like 90s, 5m, 1h30m or 01:30:00");
    }
    if (micros.compareTo(BigDecimal.valueOf(LONGEST.toMillis() * 1000)) > 0) {
      throw new BadInputException("'" + text + "' must be at most " + LONGEST.toDays() + " days");
    }
    return micros.longValue();
  }

  private static long microsOf(String unit) {
    if (unit.equals("ms")) {
      return 1000;
    }
    return switch (unit.charAt(0)) {
      case 's' -> TimeUnit.SECONDS.toMicros(1);
      case 'm' -> TimeUnit.MINUTES.toMicros(1);
      case 'h' -> TimeUnit.HOURS.toMicros(1);
      case 'd' -> TimeUnit.DAYS.toMicros(1);
      default -> 1;
    };
  }

  public static boolean truth(String text) {
    return switch (Spelling.normal(text)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new BadInputException("'" + text + "' is neither true nor false");
    };
  }

  public static <E extends Enum<E>> Function<String, E> choice(Class<E> type) {
    List<E> constants = List.copyOf(EnumSet.allOf(type));
    List<String> words =
        constants.stream().map(constant -> Spelling.normal(constant.name())).toList();
    return text -> {
      int index = words.indexOf(Spelling.normal(text));
      if (index < 0) {
        throw new BadInputException("'" + text + "' is not known" + Spelling.advice(text, words));
      }
      return constants.get(index);
    };
  }

  /** A path as a user writes it in a file: relative to that file's folder, or to the home. */
  public static Path path(Path folder, String text) {
    String home = System.getenv("HOME");
    return text.startsWith("~/") && home != null
        ? Path.of(home, text.substring(2))
        : folder.resolve(text);
  }
}
