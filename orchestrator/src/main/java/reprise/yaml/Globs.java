package reprise.yaml;

import java.nio.file.FileSystems;
import java.nio.file.PathMatcher;
import java.util.regex.PatternSyntaxException;
import reprise.storage.BadInputException;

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
}
