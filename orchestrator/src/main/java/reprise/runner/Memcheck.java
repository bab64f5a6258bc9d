package reprise.runner;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a replay puts under valgrind's memcheck.
 *
 * @param rank of every MPI launch; null for the whole command of a run without MPI
 */
public record Memcheck(@Nullable Integer rank) {
  /** Each process has its own log, whose name goes on with its id. */
  public static final String LOG_PREFIX = "valgrind-";

  /** They go before a command. That may be a script or a wrapper, so its children are followed. */
  static List<String> words(Path logs) {
    return List.of(
        "valgrind",
        "--tool=memcheck",
        "--quiet",
        "--track-origins=yes",
        "--leak-check=no",
        "--trace-children=yes",
        "--vgdb=no",
        "--log-file=" + logs.toString().replace("%", "%%") + "/" + LOG_PREFIX + "%p.log");
  }
}
