package reprise.reuse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import reprise.directory.CellFolder;
import reprise.directory.ResultsDirectory;
import reprise.files.Fingerprint;
import reprise.files.Folders;
import reprise.files.Json;
import reprise.files.Publication;
import reprise.manifest.Intent;
import reprise.manifest.MpiVariables;
import reprise.manifest.PlannedCell;
import reprise.parallel.Memo;
import reprise.toolchain.JobEnvironment;
import reprise.toolchain.Toolchains;

/**
 * The variables that a cell was first launched with. Which of them its runs read is known only
 * afterwards, so there is a digest of each. Only the user may read them, since one may be of a weak
 * password.
 */
public record LaunchEnvironment(int format, Map<String, String> digests) {
  private static final int FORMAT = 1;
  private static final String LINK = "environment.json";

  static LaunchEnvironment of(Map<String, String> variables) {
    Map<String, String> digests = new TreeMap<>();
    variables.forEach((name, value) -> digests.put(name, Fingerprint.of(name, value)));
    digests.keySet().removeIf(MpiVariables::isOfSession);
    return new LaunchEnvironment(FORMAT, digests);
  }

  /** Empty for a cell that is new, or was last launched by Reprise 0.1.0. */
  static Optional<LaunchEnvironment> of(CellFolder cell) throws IOException {
    Path file = cell.path().resolve(LINK);
    return Files.exists(file)
        ? Optional.of(Json.read(file, LaunchEnvironment.class, FORMAT))
        : Optional.empty();
  }

  /** Gives each cell that has none the environment that its jobs are about to get. */
  public static void store(ResultsDirectory directory, Intent intent, Toolchains toolchains)
      throws IOException {
    var files = new Memo<JobEnvironment, Path>();
    for (PlannedCell cell : intent.cells()) {
      Path link = directory.cell(cell.fingerprint()).path().resolve(LINK);
      if (!Files.exists(link)) {
        JobEnvironment environment =
            toolchains.environment(intent.site().software().with(cell.overrides()));
        directory.link(
            link, files.get(environment, key -> of(key.variables()).publishIn(directory)));
      }
    }
  }

  private Path publishIn(ResultsDirectory directory) throws IOException {
    Path file =
        directory.resolve(ResultsDirectory.ENVIRONMENTS).resolve(Fingerprint.ofMap(digests));
    Publication.file(
        file,
        draft -> Files.writeString(Folders.makePrivate(Files.createFile(draft)), Json.text(this)));
    return file;
  }

  /** The names that have another value there, or only one of the two has. */
  Stream<String> differences(LaunchEnvironment other) {
    return Stream.concat(digests.keySet().stream(), other.digests.keySet().stream())
        .distinct()
        .filter(name -> !Objects.equals(digests.get(name), other.digests.get(name)))
        .sorted();
  }
}
