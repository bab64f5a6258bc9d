package reprise.directory;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprise.files.DamagedFileException;
import reprise.files.Publication;
import reprise.files.TextFiles;

/**
 * Remembers damage that only reading a whole file shows, so that {@code status} names it and {@code
 * resume} mends it without reading everything.
 */
public final class DamageMarks {
  private static final String MARK = "damaged.txt";

  private DamageMarks() {}

  /** Marks the run or comparison that the file belongs to. Returns its results directory. */
  public static Optional<Path> leave(DamagedFileException damage) throws IOException {
    if (!Files.exists(damage.file())) {
      return Optional.empty();
    }
    Path folder = requireNonNull(damage.file().toRealPath().getParent());
    Matcher place =
        Pattern.compile(
                "(?s)(.*)/" + ResultsDirectory.CELLS + "/[^/]+/(run-[0-9]+|comparisons/[^/]+)")
            .matcher(folder.toString());
    if (!place.matches() || !Files.isWritable(folder)) {
      return Optional.empty();
    }
    Publication.text(
        folder.resolve(MARK), damage.symptom() + "\n" + damage.file().getFileName() + "\n");
    return Optional.of(Path.of(place.group(1)));
  }

  static void requireNone(Path folder) throws IOException {
    Path mark = folder.resolve(MARK);
    if (mark.toFile().exists()) {
      List<String> lines = TextFiles.read(mark).lines().toList();
      throw new DamagedFileException(folder.resolve(lines.get(lines.size() - 1)), lines.get(0));
    }
  }
}
