package reprise.source;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A line of a program's code, with those around it.
 *
 * @param file its whole path, as the program names it
 */
public record CodeExcerpt(String file, int line, Source.Code code) {
  static Optional<CodeExcerpt> of(String file, int line, Source.@Nullable Code code) {
    return Optional.ofNullable(code).map(known -> new CodeExcerpt(file, line, known));
  }

  /** The line itself, without its indentation. */
  public String text() {
    return code.lines().stream()
        .skip(Math.max(0, line - code.firstLine()))
        .findFirst()
        .orElse("")
        .strip();
  }

  /** Such as "solver.c:13". */
  public String place() {
    return file.substring(file.lastIndexOf('/') + 1) + ":" + line;
  }

  /** The place and the line, for a terminal. */
  public String quote() {
    return place() + " | " + text().replaceAll("\\p{Cc}", " ");
  }
}
