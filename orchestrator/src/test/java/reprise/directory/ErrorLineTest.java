package reprise.directory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reprise.files.Publication;

class ErrorLineTest {
  private static final String LAUNCHERS_NOISE =
      "-".repeat(74)
          + "\nMPI_ABORT was invoked. Error: 1\n"
          + "-".repeat(74)
          + "\nsrun: error: n1: task 0: Exited with exit code 1\n";

  @TempDir Path attempt;

  private ErrorLine find(String stderr, String stdout) throws IOException {
    Files.writeString(attempt.resolve("stderr.log"), stderr + LAUNCHERS_NOISE);
    Files.writeString(attempt.resolve("stdout.log"), stdout);
    var record =
        new RunRecord(
            2,
            RunRecord.Outcome.EXIT,
            1,
            0,
            0,
            0,
            0,
            0,
            false,
            1,
            "",
            "",
            "",
            null,
            false,
            1,
            ZoneOffset.UTC,
            "");
    return ErrorLine.find(attempt, record, UnaryOperator.identity());
  }

  @Test
  void theProgramsErrorIsFoundInWhicheverLogHasIt() throws IOException {
    assertThat(find("Traceback:\n  File a.py\nValueError: dt\n", "ERROR: later\n"))
        .isEqualTo(new ErrorLine("ValueError: dt", "stderr.log"));
    assertThat(find("", "the error is 1e-9\nERROR: Lost atoms\nLast command: run\n"))
        .isEqualTo(new ErrorLine("ERROR: Lost atoms", "stdout.log"));
    Publication.text(attempt.resolve("work/md.log"), "Fatal error:\nToo many warnings\n");
    assertThat(find("", "step 1\n"))
        .isEqualTo(new ErrorLine("Fatal error: Too many warnings", "work/md.log"));
  }

  @Test
  void withoutAnErrorTheLastWordCountsButNotTheLaunchers() throws IOException {
    assertThat(find("reading\nno such mesh\n", "").text()).isEqualTo("no such mesh");
    assertThat(find("", "step 1\n").text()).isEmpty();
  }
}
