package reprise.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The classes that a launch loads, archived once so that the tests' hundreds of JVMs start in half
 * the time.
 */
final class LoadedClasses {
  static final Path ARCHIVE = archive();

  private LoadedClasses() {}

  private static Path archive() {
    try (var workspace =
        new Workspace(Files.createTempDirectory(Workspace.JAR.getParent(), "training"))) {
      Path archive = workspace.root.resolve("classes.jsa");
      workspace.write("c.yaml", "experiments: [{command: 'true', tracing: off, runs: 1}]");
      workspace
          .start(
              workspace.command(
                  "-XX:ArchiveClassesAtExit=" + archive,
                  List.of("run", "c.yaml", "--scheduler=local")))
          .finish()
          .expect(0);
      return archive;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
