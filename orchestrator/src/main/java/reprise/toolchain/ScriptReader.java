package reprise.toolchain;

import static java.util.Objects.requireNonNullElse;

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
import reprise.campaign.LauncherNames;
import reprise.files.TextFiles;

/**
 * Goes through shell code for its {@link ScriptOutline}, and takes every branch. A sourced file is
 * a library of which a script may use little, so its functions count only where they are called.
 */
final class ScriptReader {
  private static final Pattern WORD =
      Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|\\$\\{[^}]*+}|[^\\s\"';&|<>()]++)++|[\\n;&|<>()]");
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\{([\\w.]+)(?::?[-=]([^}]*)|:?\\?[^}]*)?}|\\$(\\w+)");
  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*)=(.*)");
  private static final Pattern DECLARATION = Pattern.compile("export|local|readonly|declare");
  private static final Pattern SOURCING = Pattern.compile("\\.|source");
  private static final long LARGEST_SCRIPT = 1 << 20;
  private static final int DEEPEST_NESTING = 4;

  private final Path folder;
  private final List<List<String>> lines = new ArrayList<>();
  private final Map<String, List<String>> functions = new HashMap<>();

  private ScriptReader(Path folder) {
    this.folder = folder;
  }

  static List<List<String>> linesOf(String script, Map<String, String> variables, Path folder)
      throws IOException {
    var reader = new ScriptReader(folder);
    reader.read(tokensOf(script), new HashMap<>(variables), 0);
    return reader.lines;
  }

  private static List<String> tokensOf(String script) {
    String code = script.replace("\\\n", " ").replaceAll("(?m)(^|[ \\t])#.*", "") + "\n";
    return WORD.matcher(code).results().map(MatchResult::group).toList();
  }

  private void read(List<String> tokens, Map<String, String> variables, int depth)
      throws IOException {
    List<String> line = new ArrayList<>();
    for (String written : tokens) {
      if (written.matches("[\\n;&|<>()]")) {
        addLine(List.copyOf(line), variables, depth);
        line.clear();
        continue;
      }
      String word = expand(written.replaceAll("[\"']", ""), variables);
      Matcher assignment = ASSIGNMENT.matcher(word);
      if (assignment.matches() && (line.isEmpty() || DECLARATION.matcher(line.get(0)).matches())) {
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

  private void addLine(List<String> line, Map<String, String> variables, int depth)
      throws IOException {
    if (line.isEmpty() || line.get(0).matches("echo|printf|which|type|command")) {
      return;
    }
    lines.add(line);
    for (int at = 0; at < line.size() && depth < DEEPEST_NESTING; at++) {
      String word = line.get(at);
      String before = at == 0 ? "" : line.get(at - 1);
      List<String> fromHere = line.subList(at, line.size());
      Optional<Path> file = ScriptOutline.fileNamed(word, folder).filter(ScriptReader::canBeRead);
      List<String> function = functions.get(word);
      if (before.equals("-c") && line.get(0).matches("(.*/)?\\w*sh")) {
        read(tokensOf(word), withArguments(variables, fromHere), depth + 1);
      } else if (function != null) {
        read(function, withArguments(variables, fromHere), depth + 1);
      } else if (file.isPresent() && !LauncherNames.startsLine(fromHere)) {
        if (SOURCING.matcher(before).matches() && startsCommand(line, at - 1)) {
          source(file.get(), fromHere, variables, depth + 1);
        } else if (isShellScript(file.get())) {
          read(tokensOf(TextFiles.read(file.get())), withArguments(variables, fromHere), depth + 1);
        }
      }
    }
  }

  private static boolean startsCommand(List<String> line, int at) {
    return at == 0 || line.get(at - 1).matches("if|then|else|do|\\{");
  }

  private static Map<String, String> withArguments(
      Map<String, String> variables, List<String> call) {
    Map<String, String> inner = new HashMap<>(variables);
    for (int argument = 1; argument <= 9; argument++) {
      inner.remove("" + argument);
      if (argument < call.size()) {
        inner.put("" + argument, call.get(argument));
      }
    }
    return inner;
  }

  /** What the file assigns stays assigned, but its arguments are its own. */
  private void source(Path file, List<String> call, Map<String, String> variables, int depth)
      throws IOException {
    Map<String, String> inner = call.size() > 1 ? withArguments(variables, call) : variables;
    read(takeOutFunctions(tokensOf(TextFiles.read(file))), inner, depth);
    Map.copyOf(inner)
        .forEach(
            (name, value) -> {
              if (!name.matches("[1-9]")) {
                variables.put(name, value);
              }
            });
  }

  /** Keeps their bodies for their calls, and returns the other tokens. */
  private List<String> takeOutFunctions(List<String> tokens) {
    List<String> rest = new ArrayList<>();
    int at = 0;
    while (at < tokens.size()) {
      int name = tokens.get(at).equals("function") ? at + 1 : at;
      int opening = name + 1;
      boolean hasParentheses = isAt(tokens, opening, "(") && isAt(tokens, opening + 1, ")");
      opening += hasParentheses ? 2 : 0;
      while (isAt(tokens, opening, "\n")) {
        opening++;
      }
      boolean isFunction = (hasParentheses || name > at) && isAt(tokens, opening, "{");
      int closing = isFunction ? closingBrace(tokens, opening) : -1;
      if (closing < 0) {
        rest.add(tokens.get(at++));
      } else {
        functions.put(tokens.get(name), tokens.subList(opening + 1, closing));
        at = closing + 1;
      }
    }
    return rest;
  }

  private static boolean isAt(List<String> tokens, int at, String token) {
    return at < tokens.size() && tokens.get(at).equals(token);
  }

  /** -1 if there is none. */
  private static int closingBrace(List<String> tokens, int opening) {
    int open = 0;
    for (int at = opening; at < tokens.size(); at++) {
      open += isAt(tokens, at, "{") ? 1 : isAt(tokens, at, "}") ? -1 : 0;
      if (open == 0) {
        return at;
      }
    }
    return -1;
  }

  private static boolean canBeRead(Path file) {
    return file.toFile().length() <= LARGEST_SCRIPT && Files.isReadable(file);
  }

  private static boolean isShellScript(Path file) throws IOException {
    return file.toString().matches("(?s).*\\.(sh|bash|slurm|sbatch)")
        || TextFiles.read(file).lines().findFirst().orElse("").matches("#!.*sh\\b.*");
  }
}
