package reprise.launch;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.text.ParseException;
import java.time.Instant;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.quartz.CronExpression;
import reprise.storage.BadInputException;

/**
 * A cron expression: crontab's five fields, or Quartz's six or seven, which start with the second.
 */
public final class Timetable {
  private static final List<String> DAYS = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");
  private static final Map<String, String> NICKNAMES =
      Map.of(
          "@hourly",
          "0 * * * *",
          "@daily",
          "0 0 * * *",
          "@weekly",
          "0 0 * * 0",
          "@monthly",
          "0 0 1 * *");
  private static final Pattern DAY_RANGE =
      Pattern.compile("(?:\\*|([0-7])(?:-([0-7]))?)(?:/([1-7]))?");

  /** One launch. Returns whether there is to be another. */
  @FunctionalInterface
  public interface Occasion {
    boolean launch() throws IOException;
  }

  private final List<String> fields;
  private final CronExpression expression;

  public Timetable(String text) {
    fields =
        List.of(
            NICKNAMES
                .getOrDefault(text.strip(), text.strip())
                .toUpperCase(Locale.ROOT)
                .split("\\s+"));
    try {
      expression =
          new CronExpression(String.join(" ", fields.size() == 5 ? forQuartz(fields) : fields));
    } catch (ParseException e) {
      throw new BadInputException(
          "'" + text + "' is not a cron expression such as '30 2 * * 1-5': " + e.getMessage());
    }
    if (nextAfter(Instant.now()).isEmpty()) {
      throw new BadInputException("'" + text + "' names no time to come");
    }
  }

  /** Quartz counts days of the week from 1, and wants a question mark for one of the two days. */
  private static List<String> forQuartz(List<String> crontab) throws ParseException {
    boolean namesWeekday = !crontab.get(4).equals("*");
    if (namesWeekday && !crontab.get(2).equals("*")) {
      throw new ParseException("give a day of the month or of the week, not both", 0);
    }
    return List.of(
        "0",
        crontab.get(0),
        crontab.get(1),
        namesWeekday ? "?" : crontab.get(2),
        crontab.get(3),
        namesWeekday ? weekdays(crontab.get(4)) : "?");
  }

  private static String weekdays(String field) throws ParseException {
    Set<String> days = new LinkedHashSet<>();
    String numbers =
        Pattern.compile(String.join("|", DAYS))
            .matcher(field.replace("-SUN", "-7"))
            .replaceAll(day -> "" + DAYS.indexOf(day.group()));
    for (String part : numbers.split(",", -1)) {
      Matcher range = DAY_RANGE.matcher(part);
      boolean isRange = range.matches();
      int from = isRange ? Integer.parseInt(requireNonNullElse(range.group(1), "0")) : 0;
      int to =
          isRange
              ? Integer.parseInt(
                  requireNonNullElse(
                      range.group(2),
                      range.group(1) == null || range.group(3) != null ? "6" : "" + from))
              : -1;
      if (to < from) {
        throw new ParseException("'" + part + "' names no day of the week", 0);
      }
      IntStream.iterate(
              from,
              day -> day <= to,
              day -> day + Integer.parseInt(requireNonNullElse(range.group(3), "1")))
          .forEach(day -> days.add(DAYS.get(day % 7)));
    }
    return String.join(",", days);
  }

  public String forCrontab() {
    if (fields.size() != 5 || !String.join("", fields).matches("[0-9*,/-]*([A-Z]{3}[0-9*,/-]*)*")) {
      throw new BadInputException(
          "a crontab takes five plain fields, from the minute to the day of the week");
    }
    return String.join(" ", fields);
  }

  /** In this machine's time zone. */
  public Optional<Instant> nextAfter(Instant time) {
    return Optional.ofNullable(expression.getNextValidTimeAfter(Date.from(time)))
        .map(Date::toInstant);
  }

  /** Times that pass during a launch are skipped. */
  public void follow(Occasion occasion, Consumer<Instant> announcer) throws IOException {
    Supplier<Optional<Instant>> next =
        () -> {
          // Quartz may fire a moment early, and a launch that fails at once must not be repeated.
          Optional<Instant> time = nextAfter(Instant.now().plusMillis(50));
          time.ifPresent(announcer);
          return time;
        };
    Alarm.repeat(
        next.get().orElseGet(Instant::now),
        () -> occasion.launch() ? next.get() : Optional.empty());
  }
}
