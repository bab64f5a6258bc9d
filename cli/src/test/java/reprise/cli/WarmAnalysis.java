package reprise.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import reprise.directory.ResultsDirectory;
import reprise.manifest.AnalysisStage;
import reprise.stage.AnalysisTask;
import reprise.text.Shell;

/**
 * Does campaigns' analysis jobs in the tests' own JVM, which has compiled that code by then. A JVM
 * of its own takes a job a second and a half.
 */
final class WarmAnalysis implements AutoCloseable {
  /** The job names its results directory and launch in one pipe, and reads its log from another. */
  private static final String SCRIPT =
      """
      #!/bin/bash
      [[ $* =~ --launch=([0-9]+) ]] || exec %2$s "$@"
      mkfifo %1$s/log-$$ && exec 3<>%1$s/log-$$
      printf '%%s\\0' "$$ ${BASH_REMATCH[1]} $PWD" >%1$s/jobs
      IFS= read -rd '' log <&3
      printf %%s "$log"
      """;

  final Path java;
  private final Path folder;
  private final RandomAccessFile jobs;
  private final Thread server = new Thread(this::serve);

  WarmAnalysis(Workspace workspace) throws Exception {
    folder = workspace.root.resolve("steer");
    java =
        workspace.write(
            "steer/java",
            SCRIPT.formatted(
                Shell.quote(folder.toString()), Shell.quote(QuickJvms.LAUNCHER.toString())));
    workspace.shell("chmod +x steer/java; mkfifo steer/jobs");
    jobs = new RandomAccessFile(folder.resolve("jobs").toFile(), "rw");
    server.start();
  }

  private void serve() {
    try {
      for (String job = nextJob(); !job.isEmpty(); job = nextJob()) {
        String[] words = job.split(" ", 3);
        var log = new ByteArrayOutputStream();
        analyse(Path.of(words[2]), Integer.parseInt(words[1]), new PrintStream(log, true, UTF_8));
        log.write(0);
        // Opened for reading too, a pipe does not wait for a job that has been killed.
        try (var pipe = new RandomAccessFile(folder.resolve("log-" + words[0]).toFile(), "rw")) {
          pipe.write(log.toByteArray());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void analyse(Path directory, int launch, PrintStream log) {
    try {
      AnalysisTask.run(
          ResultsDirectory.open(directory),
          launch,
          AnalysisStage.REPORT,
          1,
          intent -> {},
          log::println);
    } catch (IOException | RuntimeException e) {
      e.printStackTrace(log);
    }
  }

  private String nextJob() throws IOException {
    var bytes = new ByteArrayOutputStream();
    for (int next = jobs.read(); next > 0; next = jobs.read()) {
      bytes.write(next);
    }
    return bytes.toString(UTF_8);
  }

  @Override
  public void close() throws IOException {
    jobs.write(0);
    Workspace.await("the analysis has ended", () -> !server.isAlive());
    jobs.close();
  }
}
