package reprise.stamp;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Marks the words of a text that spell a moment of one run.
 *
 * <p>It knows no formats. It looks for fields that stand next to each other and have the values of
 * that run: a day beside its month, or an hour before its minute. One number alone proves nothing,
 * unless it is long enough to hold several fields.
 */
final class Moments {
  static final int DAY = 86_400;
  private static final int MOST_DAYS = 400;
  private static final int LONGEST_SEPARATOR = 3;
  private static final int DIGITS_SINCE_1970 = 10;
  private static final List<DateTimeFormatter> JOINED_DATES =
      Stream.of("uuuuMMdd", "ddMMuuuu", "MMdduuuu", "uuMMdd", "ddMMuu", "MMdduu")
          .map(DateTimeFormatter::ofPattern)
          .toList();
  private static final Pattern CALENDAR_NAME =
      Pattern.compile(
          Stream.concat(Arrays.stream(Month.values()), Arrays.stream(DayOfWeek.values()))
              .map(name -> name.name().substring(0, 3) + "(" + name.name().substring(3) + ")?")
              .collect(Collectors.joining("|", "(?i)(?<![a-z])(", ")(?![a-z])")));

  private static final Pattern WITH_ZONE = Pattern.compile(":[0-9.]+ ?[+-][0-9]{2}:?[0-9]{2}");

  private record Day(LocalDate date, List<String> joined) {
    static Day of(long epochDay) {
      LocalDate date = LocalDate.ofEpochDay(epochDay);
      return new Day(date, JOINED_DATES.stream().map(date::format).toList());
    }
  }

  private final Circumstances run;
  private final List<Circumstances.Span> localSpans = new ArrayList<>();
  private final List<Day> days = new ArrayList<>();

  Moments(Circumstances run) {
    this.run = run;
    Set<Long> epochDays = new TreeSet<>();
    for (int offset : new TreeSet<>(List.of(0, run.zone().getTotalSeconds()))) {
      for (Circumstances.Span span : run.spans()) {
        var local = new Circumstances.Span(span.first() + offset, span.last() + offset);
        localSpans.add(local);
        long first = local.first() / DAY;
        for (long day = first; day <= Math.min(local.last() / DAY, first + MOST_DAYS); day++) {
          epochDays.add(day);
        }
      }
    }
    epochDays.forEach(day -> days.add(Day.of(day)));
  }

  /** With one word for all months and days of the week. */
  static String withoutCalendarNames(String text) {
    return CALENDAR_NAME.matcher(text).replaceAll("@");
  }

  boolean hasDate(double digits) {
    for (Day day : days) {
      LocalDate date = day.date;
      if (digits == 10_000 * date.getYear() + 100 * date.getMonthValue() + date.getDayOfMonth()) {
        return true;
      }
    }
    return false;
  }

  void mark(Words words) {
    List<Day> possible = days;
    if (!days.isEmpty() && WITH_ZONE.matcher(words.text).find()) {
      // In a zone of the program's own it may be another day.
      possible = new ArrayList<>(days);
      possible.add(Day.of(days.get(0).date.toEpochDay() - 1));
      possible.add(Day.of(days.get(days.size() - 1).date.toEpochDay() + 1));
    }
    for (Day day : possible) {
      for (int word = 0; word < words.size(); word++) {
        markDate(words, word, day);
      }
    }
    for (int word = 0; word < words.size(); word++) {
      if (words.digits(word) > 0 && words.markOf(word) == null) {
        markTime(words, word);
      }
    }
  }

  private void markDate(Words words, int word, Day day) {
    LocalDate date = day.date;
    int digits = words.digits(word);
    if (digits == 0) {
      String name = words.get(word);
      if (isNameOf(date.getDayOfWeek(), name)) {
        words.mark(word, word, Stamp.TIME);
      } else if (isNameOf(date.getMonth(), name)) {
        markNamedMonth(words, word, date);
      }
    } else if (digits <= 2) {
      markDayAndMonth(words, word, date);
    } else if (digits == 4 && words.value(word) == date.getYear() && !words.isFraction(word)) {
      words.mark(word, word, Stamp.TIME);
    } else if (!words.isFraction(word)) {
      String number = words.get(word);
      for (String joined : day.joined) {
        if (number.equals(joined)
            || (number.startsWith(joined) && isJoinedTime(number.substring(joined.length())))) {
          words.mark(word, word, Stamp.TIME);
        }
      }
    }
  }

  private static boolean isNameOf(Enum<?> field, String word) {
    return word.length() >= 3 && field.name().regionMatches(true, 0, word, 0, word.length());
  }

  private static boolean isSmall(Words words, int word, int value) {
    return words.digits(word) <= 2 && words.value(word) == value;
  }

  private static boolean areNear(Words words, int one, int other) {
    return words.between(one, other).strip().length() <= LONGEST_SEPARATOR;
  }

  private static void markNamedMonth(Words words, int month, LocalDate date) {
    words.mark(month, month, Stamp.TIME);
    // As in "2nd of January".
    for (int day : new int[] {month + 1, month - 1, month - 2, month - 3}) {
      boolean isNear = day > month ? areNear(words, month, day) : day >= 0;
      if (isNear && isSmall(words, day, date.getDayOfMonth())) {
        words.mark(day, day, Stamp.TIME);
        if (day < month && words.get(day + 1).matches("st|nd|rd|th")) {
          words.mark(day + 1, day + 1, Stamp.TIME);
        }
        int after = Math.max(day, month) + 1;
        if (isSmall(words, after, date.getYear() % 100)
            || words.get(after).matches("st|nd|rd|th")) {
          words.mark(after, after, Stamp.TIME);
        }
        return;
      }
    }
  }

  /** Two small numbers may be anything, so they need their year or a slash or dash between them. */
  private static void markDayAndMonth(Words words, int word, LocalDate date) {
    int day = date.getDayOfMonth();
    int month = date.getMonthValue();
    boolean isPair =
        (isSmall(words, word, day) && isSmall(words, word + 1, month))
            || (isSmall(words, word, month) && isSmall(words, word + 1, day));
    if (!isPair || !areNear(words, word, word + 1)) {
      return;
    }
    String separator = words.between(word, word + 1).strip();
    for (int year : new int[] {word - 1, word + 2}) {
      if (words.value(year) == date.getYear()
          || (!separator.isEmpty() && isSmall(words, year, date.getYear() % 100))) {
        words.mark(Math.min(year, word), Math.max(year, word + 1), Stamp.TIME);
        return;
      }
    }
    if (separator.equals("/") || separator.equals("-")) {
      words.mark(word, word + 1, Stamp.TIME);
    }
  }

  private void markTime(Words words, int word) {
    int digits = words.digits(word);
    // A word such as "at" may stand between, or the minutes of the zone.
    boolean followsDate =
        words.markOf(word - 1) == Stamp.TIME
            || (words.markOf(word - 2) == Stamp.TIME
                && (words.digits(word - 1) == 0
                    || words.value(word - 1) == Math.abs(run.zone().getTotalSeconds() / 60)));
    if (words.isFraction(word) && !followsDate) {
      return;
    }
    if (digits <= 2) {
      markSeparatedTime(words, word, followsDate);
    } else if (isSince1970(words.get(word))
        || ((digits == 6 || followsDate) && isJoinedTime(words.get(word)))) {
      words.mark(word, words.isFraction(word + 1) ? word + 1 : word, Stamp.TIME);
    }
  }

  private boolean isSince1970(String digits) {
    return digits.length() >= DIGITS_SINCE_1970
        && run.hasTimeSince1970(Double.parseDouble(digits), 0);
  }

  /** Hour and minute, and maybe the second and its fraction. */
  private boolean isJoinedTime(String digits) {
    return (digits.length() == 4 || digits.length() >= 6)
        && isTimeOfRun(
            Long.parseLong(digits, 0, 2, 10),
            Long.parseLong(digits, 2, 4, 10),
            digits.length() == 4 ? -1 : Long.parseLong(digits, 4, 6, 10));
  }

  /** The field after this one, as in 13:45 and 13h45; -1 if there is none. */
  private static int nextField(Words words, int word, boolean followsDate) {
    int next = words.digits(word + 1) > 0 ? word + 1 : word + 2;
    return words.digits(next) > 0
            && words.digits(next) <= 2
            && areNear(words, word, next)
            && (followsDate || !words.between(word, next).isBlank())
        ? next
        : -1;
  }

  private void markSeparatedTime(Words words, int hour, boolean followsDate) {
    int minute = nextField(words, hour, followsDate);
    if (minute < 0) {
      return;
    }
    String separator = words.between(hour, minute).strip();
    int second = nextField(words, minute, followsDate);
    if (second >= 0 && !isSameSeparator(separator, words.between(minute, second).strip())) {
      second = -1;
    }
    if (second < 0 && !followsDate && !separator.equals(":") && !separator.equals("h")) {
      return;
    }
    int last = second < 0 ? minute : hasFraction(words, second) ? second + 1 : second;
    long hours = words.value(hour);
    String half = words.get(last + 1).toUpperCase(Locale.ROOT);
    if (half.equals("AM") || half.equals("PM")) {
      hours = hours % 12 + (half.equals("PM") ? 12 : 0);
      last++;
    }
    long minutes = words.value(minute);
    long inUtc = Math.floorMod(60 * hours + minutes - zoneAfter(words, last), DAY / 60);
    if (isTimeOfRun(hours, minutes, words.value(second))
        || (hours < 24
            && minutes < 60
            && isTimeOfRun(inUtc / 60, inUtc % 60, words.value(second)))) {
      // Fortran's list of a date's fields ends with the milliseconds.
      boolean hasMillis =
          separator.isEmpty()
              && second >= 0
              && words.value(last + 1) >= 0
              && words.value(last + 1) < 1000
              && words.between(last, last + 1).isBlank();
      words.mark(hour, hasMillis ? last + 1 : last, Stamp.TIME);
    }
  }

  /** In minutes, as in +05:30; 0 if none follows. */
  private static long zoneAfter(Words words, int word) {
    String sign = words.between(word, word + 1).strip();
    long digits =
        words.digits(word + 1) == 2 && words.between(word + 1, word + 2).equals(":")
            ? 100 * words.value(word + 1) + words.value(word + 2)
            : words.digits(word + 1) == 4 ? words.value(word + 1) : 0;
    return (sign.equals("+") ? 1 : sign.equals("-") ? -1 : 0) * (digits / 100 * 60 + digits % 100);
  }

  /** As the two in 13:45:10, or in 13h45m10. */
  private static boolean isSameSeparator(String first, String second) {
    return first.equals(second) || (first.equals("h") && second.startsWith("m"));
  }

  /** In a row of a table, a comma would start the next value. */
  private static boolean hasFraction(Words words, int second) {
    return words.isFraction(second + 1)
        || (words.digits(second + 1) == 3
            && words.between(second, second + 1).equals(",")
            && words.between(second + 1, second + 2).matches("(?s)[ \\]].*"));
  }

  /** A {@code second} of -1 is any. */
  private boolean isTimeOfRun(long hour, long minute, long second) {
    if (hour > 23 || minute > 59 || second > 60) {
      return false;
    }
    long width = second < 0 ? 59 : 0;
    long latest = 3600 * hour + 60 * minute + Math.max(0, second) + width;
    return localSpans.stream()
        .anyMatch(
            span ->
                Math.floorMod(latest - span.first(), DAY) <= span.last() - span.first() + width);
  }
}
