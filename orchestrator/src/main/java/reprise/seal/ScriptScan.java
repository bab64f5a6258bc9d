package reprise.seal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprise.directory.ResultsDirectory;
import reprise.seal.Note.Kind;

/**
 * Shells and Python take the whole environment at once, so the variables that a script reads are
 * found in its text. So are the modules that it may import.
 */
final class ScriptScan {
  private static final int LARGEST_SCRIPT = 1 << 20;
  private static final int LONGEST_NAME = 100;
  private static final List<String> ENDINGS =
      List.of(".py", ".sh", ".pl", ".pm", ".rb", ".tcl", ".jl", ".js", ".R", ".awk");

  /** Compiled on first use, since most programs are no scripts. */
  private static final class Patterns {
    static final Pattern NAME = Pattern.compile("\\w++");
    static final Pattern FROM = Pattern.compile("[ \\t]*+from [ .]*+(\\w*+)");
    static final Pattern IMPORTED = Pattern.compile("(?:import |,)[ (]*+(\\w*+)");
  }

  final Set<String> modules = new LinkedHashSet<>();
  private final Usage usage;

  /** Adds to the usage's variables, from all code that the run was given or has read. */
  ScriptScan(Usage usage) {
    this.usage = usage;
    for (String code : usage.code) {
      scan(code, false, true);
    }
    for (PathUse use : usage.uses()) {
      scan(use);
    }
  }

  private void scan(PathUse use) {
    String path = use.path;
    if (!use.metOriginalByAny(PathUse.ANY_READ) || use.firstRead.size() > LARGEST_SCRIPT) {
      return;
    }
    String name = Names.last(path);
    int dot = name.lastIndexOf('.');
    boolean isNamedScript =
        (dot >= 0 && ENDINGS.contains(name.substring(dot))) || use.has(Kind.READ_BY_SHELL);
    if (!(isNamedScript || use.has(Kind.PROGRAM) || dot < 0) || isRunners(path)) {
      return;
    }
    // The run may have removed its copy.
    boolean isGone = usage.places.isMirrored(path) && !Names.exists(path);
    String file = isGone ? usage.places.originalOf(path) : path;
    byte[] content = isNamedScript || Names.startsWith(file, "#!") ? Names.content(file) : null;
    String text = content == null ? "\0" : new String(content, ISO_8859_1);
    if (text.indexOf(0) < 0) {
      boolean isPython =
          path.endsWith(".py") || text.lines().findFirst().orElse("").contains("python");
      scan(text, isPython && !use.has(Kind.READ_BY_SHELL), !path.contains("/lib/python"));
    }
  }

  private boolean isRunners(String path) {
    RunPlaces places = usage.places;
    return places.isInResults(path)
        && !places.isMirrored(path)
        && !Names.isUnder(path, places.results() + "/" + ResultsDirectory.ARCHIVES)
        && !Names.last(path).equals(Sealer.USERS_SCRIPT);
  }

  private void scan(String text, boolean isPython, boolean isUsers) {
    boolean readsVariables = !isPython || speaksOfEnvironment(text);
    if (!readsVariables && !isUsers) {
      return;
    }
    for (String line : text.split("\n", -1)) {
      if (readsVariables) {
        scanForVariables(line, isPython);
      }
      if (isUsers && line.contains("import ")) {
        scanForImports(line);
      }
    }
  }

  private static boolean speaksOfEnvironment(String text) {
    return text.contains("environ") || text.contains("getenv") || text.contains("expandvars");
  }

  /**
   * A name counts after a dollar sign, or in quotes on a line about the environment. One in
   * capitals counts anywhere in a shell script, and in quotes in Python, where it may be kept for
   * later.
   */
  private void scanForVariables(String line, boolean isPython) {
    boolean isAboutEnvironment = speaksOfEnvironment(line);
    for (Matcher word = Patterns.NAME.matcher(line); word.find(); ) {
      int start = word.start();
      String name = word.group();
      boolean isExpanded = line.startsWith("$", start - 1) || line.startsWith("${", start - 2);
      boolean isQuoted =
          line.startsWith('"' + name + '"', start - 1)
              || line.startsWith("'" + name + "'", start - 1);
      if (isExpanded
          || (isQuoted && isAboutEnvironment)
          || ((isQuoted || !isPython) && name.chars().noneMatch(Character::isLowerCase))) {
        add(usage.variables, name);
      }
    }
  }

  private void scanForImports(String line) {
    Matcher from = Patterns.FROM.matcher(line);
    if (from.lookingAt()) {
      add(modules, from.group(1));
    }
    Patterns.IMPORTED
        .matcher(line.substring(line.indexOf("import ")))
        .results()
        .forEach(imported -> add(modules, imported.group(1)));
  }

  private static void add(Set<String> names, String name) {
    if (!name.isEmpty() && name.length() <= LONGEST_NAME && !Character.isDigit(name.charAt(0))) {
      names.add(name);
    }
  }
}
