package reprise.campaign;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import reprise.files.BadInputException;
import reprise.files.FileErrors;
import reprise.process.Processes;
import reprise.scheduler.Commands;

/**
 * Checks {@code success} with what applies it. That is {@code grep -P}, in the locale that the
 * runner gives it.
 */
final class SuccessPattern {
  private static final int NO_MATCH = 1;

  private SuccessPattern() {}

  static String checked(String text) {
    var search =
        Commands.Request.of(
            List.of("grep", "-aP", "-e", Observation.withinOneLine(text)),
            environment -> environment.put("LC_ALL", "C.UTF-8"));
    try {
      Commands.Reply reply = Processes.run(search, Path.of("/"), Duration.ofMinutes(1));
      if (reply.exitCode() != NO_MATCH) {
        throw new BadInputException(
            "'" + text + "' is not a regular expression for grep -P: " + reply.text());
      }
    } catch (IOException e) {
      throw new BadInputException("it cannot be checked with grep: " + FileErrors.describe(e));
    }
    return text;
  }
}
