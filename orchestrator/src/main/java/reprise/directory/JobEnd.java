package reprise.directory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import reprise.files.Publication;
import reprise.files.TextFiles;
import reprise.text.Spelling;

/** Why a job stopped by itself, and what its user should hear. */
public record JobEnd(Reason reason, String message) {
  /** The first line of an end record. */
  public enum Reason {
    DONE,
    /** The time limit was near. */
    DEADLINE,
    /** It was signalled at its time limit. */
    TIME,
    MEMORY,
    /** The launcher started nothing, perhaps because a node was lost. */
    LAUNCHER,
    /** Trying again is no use until the user has mended something. */
    BLOCKED
  }

  /** Where an element of a job records it. */
  public static Path fileIn(Path folder, String label, int element) {
    return folder.resolve(label + "." + element + ".end");
  }

  public static Optional<JobEnd> read(Path file) throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    List<String> lines = TextFiles.read(file).lines().toList();
    return Arrays.stream(Reason.values())
        .filter(reason -> !lines.isEmpty() && reason.name().equalsIgnoreCase(lines.get(0)))
        .map(
            reason -> new JobEnd(reason, String.join("\n", lines.subList(1, lines.size())).strip()))
        .findAny();
  }

  public void write(Path file) throws IOException {
    Publication.text(file, Spelling.normal(reason.name()) + "\n" + message + "\n");
  }
}
