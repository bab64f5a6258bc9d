package reprise.job;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import reprise.directory.ResultsDirectory;
import reprise.files.Bundled;
import reprise.files.Fingerprint;
import reprise.files.Folders;
import reprise.files.Publication;
import reprise.runner.TaskCall;
import reprise.site.Site;

/** The jar and its scripts, as a launch puts them where jobs can read them and no upgrade can. */
public final class Tools {
  static final String RUNS_THEN_ANALYSIS = "runs-then-analysis";
  private static final List<String> SCRIPTS =
      List.of(
          RUNS_THEN_ANALYSIS,
          TaskCall.ANALYSIS_OPTIONS,
          TaskCall.RUNNER_OPTIONS,
          "collect.bash",
          "launch.bash",
          "launcher_line.bash",
          "pipelines.bash",
          "rank.bash");

  private final Path jarFile;
  private final byte[] jar;
  private final String folder;

  /** The jar is read at once, since a rebuild may replace it while this process waits. */
  public Tools(Path jarFile) throws IOException {
    this.jarFile = jarFile;
    jar = Files.readAllBytes(jarFile);
    var crc = new CRC32();
    crc.update(jar);
    folder = ResultsDirectory.TOOLS + "/" + Fingerprint.of(version(), jar.length, crc.getValue());
  }

  public static String version() {
    return requireNonNullElse(Tools.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  public String folder() {
    return folder;
  }

  public void install(ResultsDirectory directory, Site site) throws IOException {
    if (site.capabilities().allocates()) {
      JavaRuntime.install(directory);
    }
    Publication.folder(
        directory.resolve(folder),
        draft -> {
          if (!linkJar(draft.resolve(TaskCall.JAR))) {
            Files.write(draft.resolve(TaskCall.JAR), jar);
          }
          for (String script : SCRIPTS) {
            Files.writeString(draft.resolve(script), Bundled.text("scripts/" + script));
          }
        });
  }

  /** Only the copy that start.bash has made is sure never to change. */
  private boolean linkJar(Path link) {
    return Files.exists(classArchive()) && Folders.tryToLink(link, jarFile);
  }

  private Path classArchive() {
    return jarFile.resolveSibling("classes.jsa");
  }

  /** Java does without the archive on a node that lacks it, and for a jar that is no link. */
  List<String> optionsForQuickStart() {
    return classArchive().toFile().length() > 0
        ? List.of("-XX:SharedArchiveFile=" + classArchive(), "-Xlog:disable")
        : List.of();
  }
}
