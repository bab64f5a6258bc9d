package reprise.text;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The one escaper for everything that goes into a script. */
public final class Shell {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_./:+,@-]+");

  private Shell() {}

  /** Control characters are spelt out, since schedulers refuse or rewrite some in a script. */
  public static String quote(String text) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    if (text.chars().noneMatch(c -> c < ' ')) {
      return "'" + text.replace("'", "'\\''") + "'";
    }
    var quoted = new StringBuilder("$'");
    text.chars()
        .forEach(
            c ->
                quoted.append(
                    c < ' ' || c == '\\' || c == '\''
                        ? String.format(Locale.ROOT, "\\%03o", c)
                        : String.valueOf((char) c)));
    return quoted + "'";
  }

  public static String quoteAll(Collection<String> words) {
    return words.stream().map(Shell::quote).collect(joining(" "));
  }

  /** The lines that load modules and run the site's set-up. They exit if a step fails. */
  public static String preamble(List<String> modules, List<String> setup) {
    var lines = new StringBuilder();
    if (!modules.isEmpty()) {
      lines.append("command -v module >/dev/null || source /etc/profile\n");
      lines.append("module load ").append(quoteAll(modules)).append(" || exit\n");
    }
    setup.forEach(step -> lines.append("{\n").append(step).append("\n} || exit\n"));
    return lines.toString();
  }
}
