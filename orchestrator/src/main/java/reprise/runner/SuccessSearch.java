package reprise.runner;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import reprise.directory.JobEnd;
import reprise.process.Processes;
import reprise.scheduler.Commands;

/** Looks for a run's {@code success} line, whose pattern is one of {@code grep -P}. */
final class SuccessSearch {
  /**
   * grep holds a whole line in memory, so lines are cut at about 1 MiB, and again in other places.
   */
  private static final List<Integer> WIDTHS = List.of(1_048_576, 1_000_003);

  private static final String PIPELINE =
      "fold -b -w \"$0\" -- \"$1\" | LC_ALL=C.UTF-8 grep -qaP -e \"$2\";"
          + " exit $((PIPESTATUS[1] == 1 && PIPESTATUS[0] != 0 ? 2 : PIPESTATUS[1]))";

  private SuccessSearch() {}

  /** A search that fails says nothing about the program. */
  static boolean finds(Order order, List<Path> logs) throws IOException {
    String pattern = order.recipe().observation().success();
    String error = "";
    for (int width : WIDTHS) {
      for (Path log : logs) {
        List<String> words = List.of("bash", "-pc", PIPELINE, "" + width, log.toString(), pattern);
        Commands.Reply reply =
            Processes.run(
                Commands.Request.of(words, unchanged -> {}), Path.of("/"), Duration.ofDays(1));
        if (reply.succeeded()) {
          return true;
        }
        error = reply.exitCode() == 1 ? error : reply.text();
      }
    }
    if (!error.isEmpty()) {
      throw new JobStopped(
          JobEnd.Reason.BLOCKED,
          "The output of " + order.title() + " could not be searched for 'success': " + error);
    }
    return false;
  }
}
