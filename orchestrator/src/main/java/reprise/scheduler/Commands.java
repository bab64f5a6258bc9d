package reprise.scheduler;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a scheduler's commands, each within the site's time-out. */
public interface Commands {
  /**
   * A command to run.
   *
   * @param stdin the file to read, or null for none
   * @param environment changes the inherited variables in place
   * @param giveUpOn text in the output that means the command will only go on waiting
   */
  record Request(
      List<String> words,
      @Nullable Path stdin,
      Consumer<Map<String, String>> environment,
      List<String> giveUpOn) {
    public static Request of(List<String> words, Consumer<Map<String, String>> environment) {
      return new Request(words, null, environment, List.of());
    }
  }

  /** What a command printed. It is not {@code finished} if it had to be ended. */
  record Reply(int exitCode, String out, String err, boolean finished) {
    public boolean succeeded() {
      return finished && exitCode == 0;
    }

    /** All that it said, for a message. */
    public String text() {
      String said = (err.strip() + "\n" + out.strip()).strip();
      return said.isEmpty()
          ? (finished
              ? "it printed nothing and exited with " + exitCode
              : "it did not answer in time")
          : said;
    }
  }

  /**
   * Runs a command to its end.
   *
   * @throws SchedulerException if it cannot be started
   */
  Reply run(Request request) throws SchedulerException;

  /** The variables that commands inherit, and that jobs are to have. */
  Map<String, String> environment();

  /** Waits before asking again. */
  void pause(Duration time) throws SchedulerException;
}
