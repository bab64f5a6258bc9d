package reprise.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import reprise.process.Shell;

/**
 * Archives of loaded classes, made once, with which the tests' hundreds of JVMs start in half the
 * time.
 */
final class QuickJvms {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin/java").toString();
  private static final Path FOLDER = Workspace.JAR.resolveSibling("quick-" + UUID.randomUUID());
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

  static {
    try (var workspace = new Workspace(Files.createDirectories(FOLDER))) {
      workspace.write(
          "java",
          SCRIPT.formatted(
              Shell.quote(Workspace.JAR.toString()),
              Shell.quote(JAVA),
              Shell.quote(FOR_ANALYSES.toString())));
      workspace.write("c.yaml", "experiments: [{command: 'true', tracing: off, runs: 1}]");
      workspace.shell("chmod +x java");
      String fixture = Workspace.PROJECT.resolve("cli/src/test/fixtures/format-1/study").toString();
      workspace
          .start(
              workspace.command(
                  "-XX:ArchiveClassesAtExit=" + FOR_ANALYSES,
                  List.of("analyze", fixture, "-o", "out")))
          .finish()
          .expect(0);
      workspace
          .start(
              workspace.command(
                  "-XX:ArchiveClassesAtExit=" + FOR_DRIVERS,
                  List.of("run", "c.yaml", "--scheduler=local")))
          .finish()
          .expect(0);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private QuickJvms() {}
}
