package reprise.schedule;

import com.cronutils.mapper.CronMapper;
import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.parser.CronParser;
import java.io.IOException;
import java.text.ParseException;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.quartz.CronExpression;
import reprise.files.BadInputException;

/**
 * A cron expression: crontab's five fields, or Quartz's six or seven, which start with the second.
 */
public final class Timetable {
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
          new CronExpression(fields.size() == 5 ? forQuartz(fields) : String.join(" ", fields));
    } catch (ParseException | IllegalArgumentException e) {
      throw new BadInputException(
          "'" + text + "' is not a cron expression such as '30 2 * * 1-5': " + e.getMessage());
    }
    if (nextAfter(Instant.now()).isEmpty()) {
      throw new BadInputException("'" + text + "' names no time to come");
    }
  }

  private static String forQuartz(List<String> crontab) {
    if (!crontab.get(4).equals("*") && !crontab.get(2).equals("*")) {
      throw new IllegalArgumentException("give a day of the month or of the week, not both");
    }
    var parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    // Both 0 and 7 are Sunday, and the library would take the days between them for none.
    String weekdays = crontab.get(4).replace("0-7", "0-6");
    return CronMapper.fromUnixToQuartz()
        .map(parser.parse(String.join(" ", crontab.subList(0, 4)) + " " + weekdays))
        .asString();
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
