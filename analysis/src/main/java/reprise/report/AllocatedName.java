package reprise.report;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads from a line of code what it allocates. A wrong name would send the reader astray, so a line
 * that leaves any doubt gives none.
 */
final class AllocatedName {
  private static final String NAME = "[A-Za-z_]\\w*(?:(?:\\.|->|::)\\w+|\\[[^\\[\\]]*])*";
  private static final String ALLOCATOR = "(?:[\\w:]*(?:[aA]lloc|memalign)\\w*\\s*\\(|new\\b)";
  private static final String CAST = "(?:\\([^()]*\\)\\s*|\\w+_cast<[^()]*>\\s*\\(\\s*)?";

  /** Parentheses with up to one more level in them. */
  private static final String ARGUMENTS = "\\((?:[^()]|\\([^()]*\\))*\\)";

  private static final Pattern STRING = Pattern.compile("\"[^\"]*\"|'[^']*'");

  /** Each form has the name as its first group. */
  private record Language(Pattern comment, Pattern allocation, List<Pattern> forms) {
    Language(String comment, String allocation, String... forms) {
      this(
          Pattern.compile(comment),
          Pattern.compile(allocation),
          Stream.of(forms).map(Pattern::compile).toList());
    }
  }

  private static final Language C =
      new Language(
          "/\\*.*?(\\*/|$)|//.*",
          "\\b" + ALLOCATOR,
          // A star that follows no type belongs to the name.
          "((?:^\\*+)?(?<![\\w.>:])" + NAME + ")\\s*=\\s*(?!\\s*posix_)" + CAST + ALLOCATOR,
          "\\bposix_memalign\\s*\\(\\s*" + CAST + "&\\s*(" + NAME + ")\\s*,",
          "_ptr<[^()]*>\\s+(\\w+)\\s*[({]\\s*new\\b");

  private static final Language FORTRAN =
      new Language(
          "!.*",
          "(?i)\\ballocate\\s*\\(",
          "(?i)\\ballocate\\s*\\(\\s*((?:\\w+(?:\\([^()]*\\))?%)*\\w+)\\s*(?:"
              + ARGUMENTS
              + ")?\\s*(?:\\)|,\\s*\\w+\\s*=)");

  private static final Language PYTHON =
      new Language(
          "#.*",
          "\\b(empty|empty_like|ndarray)\\(",
          "^(" + NAME + ")\\s*=\\s*(?:\\w+\\.)*(?:empty|empty_like|ndarray)" + ARGUMENTS + "$");

  private AllocatedName() {}

  static Optional<String> in(String line, String file) {
    Language language =
        file.endsWith(".py") ? PYTHON : file.matches("(?i).*\\.f(or|pp|[0-9]{2})?") ? FORTRAN : C;
    String code = language.comment.matcher(STRING.matcher(line).replaceAll("\"")).replaceAll("");
    if (language.allocation.matcher(code).results().count() != 1) {
      return Optional.empty();
    }
    return language.forms.stream()
        .map(form -> form.matcher(code.strip()))
        .filter(Matcher::find)
        .map(found -> found.group(1))
        .filter(name -> !name.contains("\""))
        .findFirst();
  }
}
