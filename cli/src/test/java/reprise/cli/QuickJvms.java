package reprise.cli;

import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import reprise.text.Shell;

/**
 * Archives of loaded classes, made once, with which the tests' hundreds of JVMs start in half the
 * time.
 */
final class QuickJvms {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin/java").toString();
  private static final Path FOLDER =
      Workspace.JAR.resolveSibling("quick-" + Workspace.JAR.toFile().lastModified());
  static final Path FOR_DRIVERS = FOLDER.resolve("driver.jsa");
  static final Path FOR_ANALYSES = FOLDER.resolve("analysis.jsa");

  /** For a site's analysis. An archive fits only the jar that it was made from, not even a copy. */
  static final Path LAUNCHER = FOLDER.resolve("java");

  private static final String SCRIPT =
      """
      #!/bin/bash
      for word; do
        shift
        if [[ $word == *.jar ]] && cmp -s "$word" %1$s; then word=%1$s; fi
        set -- "$@" "$word"
      done
      exec %2$s -Xlog:disable -XX:SharedArchiveFile=%3$s "$@"
      """;

  // The first of the tests' JVMs prepares them for all.
  static {
    try (FileChannel turn =
        FileChannel.open(
            Files.createDirectories(FOLDER).resolve("lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      turn.lock();
      if (!Files.exists(LAUNCHER)) {
        prepare();
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private QuickJvms() {}

  /** With MPI it compiles the tracer too, which tests side by side would each do. */
  private static void prepare() throws Exception {
    try (var workspace = new Workspace(FOLDER)) {
      boolean hasMpi = Prerequisites.folderOf("mpicc").isPresent();
      if (hasMpi) {
        workspace.compile("mpicc", "hidden.c");
      }
      workspace.write(
          "c.yaml",
          "{runs: 2, experiments: [{command: %s}]}"
              .formatted(hasMpi ? "./hidden ordered, processes: 3" : "date, tracing: off"));
      String fixture = Workspace.PROJECT.resolve("cli/src/test/fixtures/format-1/study").toString();
      Workspace.Started analysis =
          workspace.start(
              workspace.command(
                  "-XX:ArchiveClassesAtExit=" + FOR_ANALYSES,
                  List.of("analyze", fixture, "-o", "out")));
      workspace
          .start(
              workspace.command(
                  "-XX:ArchiveClassesAtExit=" + FOR_DRIVERS,
                  List.of("run", "c.yaml", "--scheduler=local")))
          .finish()
          .expect(0);
      analysis.finish().expect(0);
      workspace.write(
          "draft",
          SCRIPT.formatted(
              Shell.quote(Workspace.JAR.toString()),
              Shell.quote(JAVA),
              Shell.quote(FOR_ANALYSES.toString())));
      workspace.shell("chmod +x draft && mv draft java");
    }
  }
}
