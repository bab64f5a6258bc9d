package reprise.yaml;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Arrays;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import reprise.files.BadInputException;

/** Globs as a shell has them. */
public final class Globs {
  private Globs() {}

  /** Two stars and a slash also match no folder at all. */
  public static PathMatcher compile(String glob) {
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
    } catch (PatternSyntaxException e) {
      throw new BadInputException("'" + glob + "' is not a valid glob: " + e.getDescription());
    }
  }

  static boolean isWildcard(int character) {
    return "*?[".indexOf(character) >= 0;
  }

  /** The paths that a word matches from a folder, in order and spelt as the word is. */
  static List<String> matches(Path folder, String word) {
    List<String> paths = List.of("");
    for (String part : word.split("(?<=/)", -1)) {
      paths =
          paths.stream()
              .flatMap(
                  start -> namesFor(Scalars.path(folder, start), part).map(name -> start + name))
              .toList();
    }
    return paths.stream().filter(path -> Files.exists(Scalars.path(folder, path))).toList();
  }

  private static Stream<String> namesFor(Path folder, String part) {
    if (part.chars().noneMatch(Globs::isWildcard)) {
      return Stream.of(part);
    }
    String slash = part.endsWith("/") ? "/" : "";
    PathMatcher matcher;
    try {
      matcher = compile(part.replace("/", "").replaceAll("[{}\\\\]", "\\\\$0"));
    } catch (BadInputException e) {
      // A shell passes on a word such as "a[" as it is.
      return Stream.empty();
    }
    return Arrays.stream(requireNonNullElse(folder.toFile().list(), new String[0]))
        .filter(name -> part.startsWith(".") || !name.startsWith("."))
        .filter(name -> matcher.matches(Path.of(name)))
        .sorted()
        .map(name -> name + slash);
  }
}
