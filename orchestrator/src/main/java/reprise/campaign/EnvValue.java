package reprise.campaign;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a value of {@code env} as a shell reads an assignment: with {@code $NAME} and {@code ~}.
 */
public final class EnvValue {
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)([A-Za-z_]\\w*)");
  private static final Pattern HOME = Pattern.compile("(?<=^|:)~(?=/|:|$)");

  /** The loader fills these in itself (ld.so(8), "Dynamic string tokens"). */
  private static final Set<String> LOADER_TOKENS = Set.of("ORIGIN", "LIB", "PLATFORM");

  private EnvValue() {}

  /** {@code names} are the axes and the run's own variables. */
  static Text parse(String variable, String value, Collection<String> names) {
    String withVariables =
        VARIABLE
            .matcher(value)
            .replaceAll(found -> Matcher.quoteReplacement(meaning(found, variable, names)));
    String home = Text.literal(requireNonNullElse(System.getenv("HOME"), "~")).toString();
    return Text.parse(
        HOME.matcher(withVariables).replaceAll(Matcher.quoteReplacement(home)), names);
  }

  private static String meaning(MatchResult found, String variable, Collection<String> names) {
    String name = found.group(2);
    if (!found.group(1).isEmpty() || (variable.startsWith("LD_") && LOADER_TOKENS.contains(name))) {
      return "$" + name;
    }
    if (names.contains(name)) {
      return "${" + name + "}";
    }
    // A job has another current folder than the command that launched it.
    return name.equals("PWD")
        ? Text.literal(Path.of("").toAbsolutePath().toString()).toString()
        : "${" + Text.ENVIRONMENT_PREFIX + name + "}";
  }

  /** How to write a value so that its dollar signs stay as they are. */
  public static String literal(String value) {
    return Text.literal(value).toString().replaceAll("\\$(?=[A-Za-z_])", "\\$\\$");
  }

  /**
   * A search path that is added to may well be unset. Unlike a shell, this then leaves no empty
   * entry, which would mean the current folder.
   */
  public static Text withoutUnsetSelf(
      String variable, Text value, Map<String, String> environment) {
    if (environment.containsKey(variable) || value.environmentNames().noneMatch(variable::equals)) {
      return value;
    }
    String self = Pattern.quote("${" + Text.ENVIRONMENT_PREFIX + variable + "}");
    String rest = value.toString().replaceAll(":" + self + "|" + self + ":", "");
    return Text.parse(rest, value.variables().toList());
  }
}
