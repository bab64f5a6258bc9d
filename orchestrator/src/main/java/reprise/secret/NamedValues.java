package reprise.secret;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds the values that stand after a name that suggests a secret.
 *
 * @param folder where relative paths start, since a value that names a file is no secret itself
 */
record NamedValues(Path folder) {
  private static final Pattern NAME =
      Pattern.compile("(?<![\\w${.-])-{0,2}+[A-Za-z_][\\w.-]{0,80}+");
  private static final String VALUE =
      "(?:\"([^\"\\n]*+)\"|'([^'\\n]*+)'|([^\\s\"'`,;&|<>(){}\\[\\]]++)(?![(\\[{]))";
  private static final Pattern ASSIGNED = Pattern.compile("=" + VALUE);
  private static final Pattern AFTER_SPACE = Pattern.compile("[ \\t]++(?![-=])" + VALUE);
  private static final Pattern AS_SETTING = Pattern.compile("[\"']?[ \\t]*+[=:][ \\t]*+" + VALUE);
  private static final Pattern AFTER_SETENV = Pattern.compile("(?s).*(-g?env|setenv|-var) +");

  /** These have no name of their own, and are known by their form. */
  private static final Map<String, Pattern> UNNAMED =
      Map.of(
          "PASSWORD", Pattern.compile("://[^\\s/:@]*+:([^\\s/@]++)@"),
          "TOKEN", Pattern.compile("\\bBearer ([\\w.~+/=-]{8,}+)"),
          "PRIVATE_KEY", Pattern.compile("PRIVATE KEY-----\\s++([\\w\\s+/=]++)"));

  /** For a command line, a script or a log, where {@code --token abc} is an option. */
  List<Occurrence> inCommands(String text) {
    return find(text, true);
  }

  /** For a file that may be any program's source or data. */
  List<Occurrence> inData(String text) {
    return find(text, false).stream()
        .filter(found -> found.end() - found.start() >= Mask.DISTINCTIVE)
        .toList();
  }

  /** For one word of a command, in which a value goes on to the end. */
  List<Occurrence> inWord(String word, List<String> before) {
    String previous = before.isEmpty() ? "" : before.get(before.size() - 1);
    boolean followsName =
        !word.startsWith("-")
            && NAME.matcher(previous).matches()
            && (previous.startsWith("-")
                || (before.size() > 1
                    && AFTER_SETENV.matcher(before.get(before.size() - 2) + " ").matches()));
    int equals = word.indexOf('=');
    List<Occurrence> found = followsName ? whole(previous, word, 0) : List.of();
    if (found.isEmpty() && equals > 0 && NAME.matcher(word.substring(0, equals)).matches()) {
      found = whole(word.substring(0, equals), word, equals + 1);
    }
    return found.isEmpty() ? inCommands(word) : found;
  }

  /** The text from {@code start} on, if it is a secret under this name. */
  List<Occurrence> whole(String name, String text, int start) {
    return SecretNames.suggestsSecret(name) && isLiteral(text.substring(start))
        ? List.of(new Occurrence(SecretNames.asVariable(name), start, text.length()))
        : List.of();
  }

  private List<Occurrence> find(String text, boolean hasCommands) {
    List<Occurrence> found = new ArrayList<>();
    NAME.matcher(text)
        .results()
        .filter(name -> SecretNames.suggestsSecret(name.group()))
        .forEach(name -> valueAfter(name, text, hasCommands).ifPresent(found::add));
    UNNAMED.forEach(
        (variable, form) ->
            form.matcher(text)
                .results()
                .forEach(
                    value -> found.add(new Occurrence(variable, value.start(1), value.end(1)))));
    found.removeIf(value -> !isLiteral(value.valueIn(text)));
    return found;
  }

  private static Optional<Occurrence> valueAfter(
      MatchResult name, String text, boolean hasCommands) {
    boolean isOption = name.group().startsWith("-");
    boolean isPlainly = SecretNames.suggestsSecretInProse(name.group());
    boolean isSet =
        AFTER_SETENV.matcher(text).region(Math.max(0, name.start() - 12), name.start()).matches();
    Optional<Occurrence> value = Optional.empty();
    if (hasCommands || isOption || isPlainly) {
      value = match(ASSIGNED, name, text);
    }
    if (value.isEmpty() && (isOption || isSet)) {
      value = match(AFTER_SPACE, name, text);
    }
    // Unquoted words of code, as in "password = settings.password", are names.
    return value.isPresent() || !isPlainly
        ? value.filter(found -> hasCommands || !isNameInCode(found, name, text))
        : match(AS_SETTING, name, text).filter(found -> !isNameInCode(found, name, text));
  }

  private static boolean isNameInCode(Occurrence value, MatchResult name, String text) {
    return "\"'".indexOf(text.charAt(value.start() - 1)) < 0
        && value.valueIn(text).matches("[A-Za-z_.]+")
        && !name.group().matches("[A-Z0-9_]+|-.*");
  }

  private static Optional<Occurrence> match(Pattern form, MatchResult name, String text) {
    Matcher value = form.matcher(text).region(name.end(), text.length());
    return value.lookingAt()
        ? IntStream.rangeClosed(1, value.groupCount())
            .filter(group -> value.start(group) >= 0)
            .mapToObj(
                group ->
                    new Occurrence(
                        SecretNames.asVariable(name.group()), value.start(group), value.end(group)))
            .findFirst()
        : Optional.empty();
  }

  private boolean isLiteral(String value) {
    return Mask.isWorthHiding(value)
        && !value.startsWith("$")
        && !value.contains("${")
        && !value.startsWith("~/")
        && !(value.startsWith("/") ? new File(value) : new File(folder.toFile(), value)).exists();
  }
}
