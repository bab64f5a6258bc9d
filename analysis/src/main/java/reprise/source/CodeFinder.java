package reprise.source;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import reprise.files.TextFiles;
import reprise.model.SourceFrame;

/**
 * Reads the lines around a source, where its file is at hand and seems to be the one that was
 * built.
 *
 * @param folders where to look for a file whose path is relative or gone
 * @param firstRun when the runs began
 * @param hider takes the secrets out of a whole file, since a name may stand above the lines shown
 */
public record CodeFinder(List<Path> folders, Instant firstRun, UnaryOperator<String> hider) {
  private static final int LINES_AROUND = 4;
  private static final int LONGEST_LINE = 200;
  private static final long LARGEST_FILE = 8 << 20;

  /** Gives a source and its origin the code that they lack. */
  public Source addTo(Source source) {
    Origin origin = source.origin();
    Source found =
        origin == null || origin.code() != null
            ? source
            : source.with(origin.with(around(origin.frame(), "").orElse(null)));
    return source.code() != null || source.line() == 0
        ? found
        : found.with(around(source.callPath().get(0), source.mpiFunction()).orElse(null));
  }

  /** {@code word} is known to stand on the frame's line; it is empty if none is. */
  public Optional<Source.Code> around(SourceFrame frame, String word) {
    if (frame.line() == 0) {
      return Optional.empty();
    }
    var named = new File(frame.file());
    // A script ran from the run's own folder, and its lines name no MPI function.
    boolean takesNamesake =
        frame.file().endsWith(".py") || (word.isEmpty() && !(named.isAbsolute() && named.exists()));
    return Stream.concat(
            Stream.of(named).filter(File::isAbsolute),
            folders.stream()
                .flatMap(
                    folder ->
                        Stream.of(frame.file(), frame.fileName())
                            .map(name -> new File(folder.toFile(), name))))
        .filter(file -> file.isFile() && file.length() <= LARGEST_FILE)
        .flatMap(
            file -> read(file, frame.line(), word, takesNamesake || file.equals(named)).stream())
        .findFirst();
  }

  /** A file that is only a guess, or has changed, must have the word on its line. */
  private Optional<Source.Code> read(File file, int line, String word, boolean isTheOne) {
    List<String> lines;
    try {
      lines = hider.apply(TextFiles.read(file.toPath())).lines().toList();
    } catch (IOException e) {
      return Optional.empty();
    }
    if (line > lines.size()) {
      return Optional.empty();
    }
    boolean isUnchanged = isTheOne && file.lastModified() <= firstRun.toEpochMilli();
    boolean hasWord =
        !word.isEmpty()
            && lines.get(line - 1).toLowerCase(Locale.ROOT).contains(word.toLowerCase(Locale.ROOT));
    int first = Math.max(1, line - LINES_AROUND);
    return isUnchanged || hasWord
        ? Optional.of(
            new Source.Code(
                first,
                lines.subList(first - 1, Math.min(lines.size(), line + LINES_AROUND)).stream()
                    .map(text -> text.substring(0, Math.min(text.length(), LONGEST_LINE)))
                    .toList()))
        : Optional.empty();
  }
}
