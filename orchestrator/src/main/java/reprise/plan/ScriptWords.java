package reprise.plan;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.campaign.Text;
import reprise.storage.TextFiles;

/**
 * The words of a user's script, and of the scripts beside the campaign that it names. They are read
 * without running anything, so what a script computes is not among them.
 *
 * @param launched the programs that follow {@code $REPRISE_LAUNCH}
 */
record ScriptWords(Set<String> all, Set<String> launched) {
  private static final Pattern WORD =
      Pattern.compile("\"([^\"]*)\"|'([^']*)'|([^\\s\"';&|<>()\\\\]+)");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\w.]+)}|\\$(\\w+)");
  private static final Pattern ENVIRONMENT = Pattern.compile("\\$\\{env\\.(\\w+)}");
  private static final long LARGEST_SCRIPT = 1 << 20;

  static Stream<String> environmentNames(String script) {
    return ENVIRONMENT.matcher(script).results().map(name -> name.group(1));
  }

  static ScriptWords of(
      String script, Map<String, String> point, Map<String, String> environment, Path folder)
      throws IOException {
    Map<String, String> values = new HashMap<>(point);
    environmentNames(script)
        .filter(environment::containsKey)
        .forEach(name -> values.put(Text.ENVIRONMENT_PREFIX + name, environment.get(name)));
    var words = new ScriptWords(new LinkedHashSet<>(), new LinkedHashSet<>());
    words.read(script, values, folder);
    return words;
  }

  private void read(String script, Map<String, String> values, Path folder) throws IOException {
    String previous = "";
    for (Matcher match = WORD.matcher(script.replaceAll("(?m)(^|\\s)#.*", " ")); match.find(); ) {
      String written =
          Stream.of(match.group(1), match.group(2), match.group(3))
              .filter(Objects::nonNull)
              .findFirst()
              .orElseThrow();
      String word =
          VARIABLE
              .matcher(written)
              .replaceAll(
                  name ->
                      Matcher.quoteReplacement(
                          values.getOrDefault(
                              requireNonNullElse(name.group(1), name.group(2)), name.group())));
      boolean isKnown = !word.isEmpty() && !word.contains("$") && word.indexOf('\0') < 0;
      // A path that does not exist yet may be a program that the script builds.
      if (isKnown
          && previous.matches("\\$\\{?REPRISE_LAUNCH}?")
          && !word.startsWith("-")
          && (!word.contains("/") || Files.isRegularFile(folder.resolve(word)))) {
        launched.add(word);
      }
      previous = written;
      if (isKnown
          && all.add(word)
          && !word.startsWith("/")
          && isShellScript(folder.resolve(word))) {
        read(TextFiles.read(folder.resolve(word)), values, folder);
      }
    }
  }

  private static boolean isShellScript(Path file) throws IOException {
    if (!Files.isRegularFile(file) || Files.size(file) > LARGEST_SCRIPT) {
      return false;
    }
    return file.toString().endsWith(".sh")
        || TextFiles.read(file).lines().findFirst().orElse("").matches("#!.*sh\\b.*");
  }
}
