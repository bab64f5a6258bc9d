package reprise.toolchain;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.campaign.LauncherNames;
import reprise.files.TextFiles;

/**
 * What can be told of a shell script, and of the scripts that it names, without running it. That is
 * only needed for what has to be chosen before any run: the MPI, and the size of an allocation.
 *
 * @param lines the words of each simple command, with plainly assigned variables filled in
 */
public record ScriptOutline(List<List<String>> lines) {
  private static final Pattern WORD =
      Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|\\$\\{[^}]*+}|[^\\s\"';&|<>()]++)++|[\\n;&|<>()]");
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\{([\\w.]+)(?::?[-=]([^}]*))?}|\\$(\\w+)");
  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*)=(.*)");
  private static final long LARGEST_SCRIPT = 1 << 20;
  private static final int DEEPEST_NESTING = 4;

  public static ScriptOutline ofScript(String script, Map<String, String> variables, Path folder)
      throws IOException {
    var outline = new ScriptOutline(new ArrayList<>());
    outline.read(script, new HashMap<>(variables), folder, 0);
    return outline;
  }

  private void read(String script, Map<String, String> variables, Path folder, int depth)
      throws IOException {
    String code = script.replace("\\\n", " ").replaceAll("(?m)(^|[ \\t])#.*", "") + "\n";
    List<String> line = new ArrayList<>();
    for (String written : WORD.matcher(code).results().map(MatchResult::group).toList()) {
      if (written.matches("[\\n;&|<>()]")) {
        addLine(List.copyOf(line), variables, folder, depth);
        line.clear();
        continue;
      }
      String word = expand(written.replaceAll("[\"']", ""), variables);
      Matcher assignment = ASSIGNMENT.matcher(word);
      if (assignment.matches() && (line.isEmpty() || line.get(0).equals("export"))) {
        variables.put(assignment.group(1), assignment.group(2));
      } else {
        line.addAll(written.startsWith("$") ? List.of(word.split("\\s+")) : List.of(word));
      }
    }
  }

  private static String expand(String word, Map<String, String> variables) {
    return VARIABLE
        .matcher(word)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    variables.getOrDefault(
                        requireNonNullElse(found.group(1), found.group(3)),
                        requireNonNullElse(found.group(2), found.group()))));
  }

  private void addLine(List<String> line, Map<String, String> variables, Path folder, int depth)
      throws IOException {
    if (line.isEmpty() || line.get(0).matches("echo|printf|which|type|command")) {
      return;
    }
    lines.add(line);
    for (int at = 0; at < line.size() && depth < DEEPEST_NESTING; at++) {
      Optional<Path> file = fileNamed(line.get(at), folder);
      Map<String, String> inner = new HashMap<>(variables);
      for (int argument = 1; argument <= 9; argument++) {
        inner.remove("" + argument);
        if (at + argument < line.size()) {
          inner.put("" + argument, line.get(at + argument));
        }
      }
      if (at > 0 && line.get(at - 1).equals("-c") && line.get(0).matches("(.*/)?\\w*sh")) {
        read(line.get(at), inner, folder, depth + 1);
      } else if (file.isPresent()
          && isShellScript(file.get())
          && !LauncherNames.startsLine(line.subList(at, line.size()))) {
        read(TextFiles.read(file.get()), inner, folder, depth + 1);
      }
    }
  }

  /** A path such as {@code $(dirname $0)/solver} is tried by its last name. */
  static Optional<Path> fileNamed(String word, Path folder) {
    return Stream.of(word, word.replaceFirst("^(\\$[^/]*)?/", ""))
        .map(name -> name.startsWith("/") ? new File(name) : new File(folder.toFile(), name))
        .filter(File::isFile)
        .map(File::toPath)
        .findFirst();
  }

  private static boolean isShellScript(Path file) throws IOException {
    return Files.size(file) <= LARGEST_SCRIPT
        && Files.isReadable(file)
        && (file.toString().matches("(?s).*\\.(sh|bash|slurm|sbatch)")
            || TextFiles.read(file).lines().findFirst().orElse("").matches("#!.*sh\\b.*"));
  }

  /** The lines that call a launcher, each from that word on. */
  public List<List<String>> launches() {
    return lines.stream()
        .map(LauncherNames::launchIn)
        .filter(launch -> launch.size() > 1 && !launch.get(1).matches("--?(version|help|V)"))
        .distinct()
        .toList();
  }

  /** The words that may name the MPI program, those after a launcher first. */
  Stream<String> candidates() {
    Stream<List<String>> launched =
        Stream.concat(
            launches().stream().map(launch -> launch.subList(1, launch.size())),
            lines.stream().filter(line -> line.contains("$REPRISE_LAUNCH")));
    return Stream.concat(launched, lines.stream()).flatMap(List::stream).distinct();
  }
}
