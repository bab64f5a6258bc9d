package reprise.yaml;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import reprise.files.BadInputException;

/** Splits a command line into words. No shell runs it, so what only a shell does is refused. */
final class CommandWords {
  private static final String SHELL_OPERATORS = "|&;<>`";
  private static final Pattern SHELL_EXPANSION = Pattern.compile("\\$[A-Za-z_(]");

  /** A line that starts with an option can only continue the one before. */
  private static final Pattern NEXT_COMMAND = Pattern.compile("\\n\\s*+[^-]");

  private CommandWords() {}

  /** A word, and whether a shell would try it as a pattern for file names. */
  record Word(String text, boolean isGlob) {}

  static List<Word> split(String line) {
    List<Word> words = new ArrayList<>();
    boolean isGlob = false;
    var word = new StringBuilder();
    boolean inWord = false;
    char quote = 0;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (quote == 0 && (Character.isWhitespace(c) || line.startsWith("\\\n", i))) {
        if (inWord) {
          words.add(new Word(word.toString(), isGlob));
          word.setLength(0);
        }
        if (!words.isEmpty() && NEXT_COMMAND.matcher(line).region(i, line.length()).lookingAt()) {
          throw new BadInputException(
              "this has several lines, but is one command. Put several commands under 'script', or"
                  + " end a line with \\ to continue it");
        }
        i += c == '\\' ? 1 : 0;
        inWord = false;
        isGlob = false;
        continue;
      }
      inWord = true;
      if (c == quote || (quote == 0 && (c == '\'' || c == '"'))) {
        quote = quote == 0 ? c : 0;
      } else if (c == '\\' && i + 1 < line.length() && isEscapable(line.charAt(i + 1), quote)) {
        word.append(line.charAt(++i));
      } else {
        refuseShellSyntax(line, i, quote);
        isGlob |= quote == 0 && Globs.isWildcard(c);
        word.append(c);
      }
    }
    if (quote != 0) {
      throw new BadInputException("the quote " + quote + " is never closed");
    }
    if (inWord) {
      words.add(new Word(word.toString(), isGlob));
    }
    return words;
  }

  private static boolean isEscapable(char next, char quote) {
    return quote == 0 || (quote == '"' && "\"\\$`".indexOf(next) >= 0);
  }

  private static void refuseShellSyntax(String line, int at, char quote) {
    char c = line.charAt(at);
    if (quote == 0 && Character.isSpaceChar(c)) {
      throw new BadInputException("there is a no-break space here; type a plain one, or quote it");
    }
    if (quote == 0 && SHELL_OPERATORS.indexOf(c) >= 0) {
      String advice =
          switch (c) {
            case '<' -> "name the file under 'stdin'";
            case '>' -> "each run's output is kept in its folder";
            default -> "quote it to pass it on";
          };
      throw new BadInputException(
          "no shell runs this command, so '" + c + "' would not work; " + advice);
    }
    if (quote != '\''
        && c == '$'
        && SHELL_EXPANSION.matcher(line).region(at, line.length()).lookingAt()) {
      throw new BadInputException(
          "no shell runs this command; write ${env.NAME} for a variable, or put a literal $ in"
              + " single quotes");
    }
  }
}
