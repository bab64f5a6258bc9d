package reprise.results;

import static java.util.Objects.requireNonNullElse;

import java.util.List;

/**
 * An attempt that the program ended badly.
 *
 * @param positions where the ranks stood
 * @param backtrace of a rank that crashed
 * @param log its standard error, relative to the results directory
 * @param logTail the end of that log
 * @param errorLine what the program itself said of it; empty for nothing
 * @param errorLog the log that has that line, or else standard error
 */
public record Failure(
    int run,
    String cause,
    List<String> positions,
    List<String> backtrace,
    String log,
    String logTail,
    String errorLine,
    String errorLog) {
  public Failure {
    // Reprise 0.1.0 stored none of these.
    backtrace = requireNonNullElse(backtrace, List.of());
    errorLine = requireNonNullElse(errorLine, "");
    errorLog = requireNonNullElse(errorLog, log);
  }

  /** The attempt's, relative to the results directory. */
  public String folder() {
    return log.substring(0, Math.max(0, log.lastIndexOf('/')));
  }

  /** What the table of runs has of every failed attempt. */
  public record Attempt(
      int run, long seed, String host, int parallel, double seconds, String outcome) {}
}
