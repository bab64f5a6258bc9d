package reprise.results;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.model.MpiLaunch;
import reprise.source.CodeExcerpt;

/**
 * An attempt that the program ended badly.
 *
 * @param mpiLaunch the one that did not finish, if the run had several
 * @param positions where the ranks stood
 * @param backtrace of a rank that crashed
 * @param lastLines of the user's own code: the one that crashed, and the one that the runtime named
 * @param log its standard error, relative to the results directory
 * @param logTail the end of that log
 * @param errorLine what the program itself said of it; empty for nothing
 * @param errorLog the log that has that line, or else standard error
 */
public record Failure(
    int run,
    String cause,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable MpiLaunch mpiLaunch,
    List<String> positions,
    List<String> backtrace,
    List<CodeExcerpt> lastLines,
    String log,
    String logTail,
    String errorLine,
    String errorLog) {
  public Failure {
    // Reprise 0.1.0 stored none of these.
    backtrace = requireNonNullElse(backtrace, List.of());
    errorLine = requireNonNullElse(errorLine, "");
    errorLog = requireNonNullElse(errorLog, log);
    // Nor did 0.2.0 store this.
    lastLines = requireNonNullElse(lastLines, List.of());
  }

  public Failure with(List<CodeExcerpt> lines) {
    return new Failure(
        run, cause, mpiLaunch, positions, backtrace, lines, log, logTail, errorLine, errorLog);
  }

  /** Such as "ended in a deadlock in MPI launch 2 (icoFoam)". */
  public String describe() {
    return cause + MpiLaunch.suffixFor(mpiLaunch);
  }

  /** The attempt's, relative to the results directory. */
  public String folder() {
    return log.substring(0, Math.max(0, log.lastIndexOf('/')));
  }

  /** What the table of runs has of every failed attempt. */
  public record Attempt(
      int run, long seed, String host, int parallel, double seconds, String outcome) {}
}
