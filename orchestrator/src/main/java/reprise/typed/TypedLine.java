package reprise.typed;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reprise.campaign.Draft;
import reprise.campaign.EnvValue;
import reprise.campaign.LauncherNames;
import reprise.campaign.Shape;
import reprise.campaign.Text;
import reprise.files.BadInputException;
import reprise.manifest.Linkage;
import reprise.text.Shell;
import reprise.toolchain.Executable;
import reprise.toolchain.JobEnvironment;
import reprise.toolchain.LauncherLine;
import reprise.toolchain.ScriptOutline;

/**
 * A line as it is typed at a prompt, such as {@code A=1 mpirun -np 4 ./solver in.dat}.
 *
 * <p>One launcher with one program becomes {@code command}, {@code processes} and {@code launcher},
 * which can each be set anew. Any other line becomes a {@code script}.
 */
public final class TypedLine {
  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*)=(.*)");

  /** With these, the ranks are not simply N of one program that start in the current folder. */
  private static final Pattern NEEDS_SCRIPT =
      Pattern.compile(
          "--?(wdir|wd|chdir|cwd|app|configfile|multi-prog|tasks_per_rs)(=.*)?|-D.*|-a[0-9]*");

  private final Path folder = Path.of("").toAbsolutePath();
  private final Map<String, String> variables = new LinkedHashMap<>();
  private final List<String> words;

  public TypedLine(List<String> typed) {
    int start = 0;
    while (start < typed.size() && takePrefix(typed, start)) {
      start++;
    }
    words = typed.subList(start, typed.size());
    if (words.isEmpty()) {
      throw new BadInputException(
          "give a command after --, as in: -- mpirun -np 4 ./solver in.dat");
    }
  }

  /** Reprise times each run itself. */
  private boolean takePrefix(List<String> typed, int at) {
    Matcher assignment = ASSIGNMENT.matcher(typed.get(at));
    if (assignment.matches()) {
      variables.put(assignment.group(1), assignment.group(2));
      return true;
    }
    return typed.get(at).matches("time|(/usr)?/bin/env|env")
        && at + 1 < typed.size()
        && !typed.get(at + 1).startsWith("-");
  }

  /** {@code givenRanks} are those of {@code -p}. */
  public Draft draft(@Nullable String runs, List<String> givenRanks) throws IOException {
    Draft draft =
        LauncherNames.startsLine(words)
            ? ofLauncher(runs, givenRanks)
            : ofOtherProgram(runs, givenRanks);
    if (!variables.isEmpty()) {
      draft.putYaml(
          "env",
          variables.entrySet().stream()
              .map(
                  variable ->
                      variable.getKey() + ": " + Draft.quote(EnvValue.literal(variable.getValue())))
              .collect(joining(", ", "{", "}")),
          "the variables");
    }
    return draft;
  }

  private Draft ofLauncher(@Nullable String runs, List<String> givenRanks) throws IOException {
    LauncherLine line = LauncherLine.parse(words, folder);
    if (line.commands().isEmpty()) {
      throw new BadInputException("no program that can be run follows " + String.join(" ", words));
    }
    List<String> command = line.commands().get(0);
    if (!isPlain(line)) {
      return ofScript(command.get(0), runs, givenRanks);
    }
    if (!line.ranks().isEmpty() && !givenRanks.isEmpty()) {
      throw new BadInputException("the number of ranks is given twice, by -p and in the command");
    }
    if (line.ranks().isEmpty() && givenRanks.isEmpty()) {
      return ofScript(command.get(0), runs, givenRanks);
    }
    Draft draft =
        ofCommand(command, runs, givenRanks.isEmpty() ? List.of(line.ranks()) : givenRanks);
    // A plain launcher is left to the site, so that the campaign runs anywhere.
    if (!Set.of(List.of("mpirun"), List.of("mpiexec")).contains(line.launcher())) {
      draft.putList("launcher", literal(line.launcher()), "the launcher");
    }
    return draft;
  }

  /**
   * Another PATH may lead to another launcher. And a rank gets {@code env} last, which would undo
   * the launcher's own value for one of those variables.
   */
  private boolean isPlain(LauncherLine line) {
    List<String> options = words.subList(1, words.size() - line.commands().get(0).size());
    return line.commands().size() == 1
        && !variables.containsKey("PATH")
        && words.subList(options.size() + 1, words.size()).equals(line.commands().get(0))
        && options.stream().noneMatch(NEEDS_SCRIPT.asMatchPredicate())
        && options.stream()
            .flatMap(option -> Arrays.stream(option.split("[=,]")))
            .noneMatch(variables::containsKey);
  }

  /** It is each rank's program if {@code -p} says how many and it calls no launcher itself. */
  private Draft ofOtherProgram(@Nullable String runs, List<String> givenRanks) throws IOException {
    List<List<String>> launches = outline().launches();
    if (launches.isEmpty() && !givenRanks.isEmpty()) {
      return ofCommand(words, runs, givenRanks);
    }
    if (launches.isEmpty()
        && Executable.find(words.get(0), folder, JobEnvironment.ofUser().with(variables)).linkage()
            == Linkage.MPI) {
      throw new BadInputException(
          "say how many ranks to start, as in: -- mpirun -np 4 " + words.get(0));
    }
    List<String> launch = LauncherNames.launchIn(words);
    boolean namesInterpreter =
        words.size() > 1
            && words.get(0).matches("(.*/)?(\\w*sh|python[0-9.]*)")
            && !words.get(1).startsWith("-");
    List<List<String>> commands =
        launch.isEmpty() ? List.of() : LauncherLine.parse(launch, folder).commands();
    return ofScript(
        commands.isEmpty() ? words.get(namesInterpreter ? 1 : 0) : commands.get(0).get(0),
        runs,
        givenRanks);
  }

  private static Draft ofCommand(List<String> command, @Nullable String runs, List<String> ranks) {
    var draft = new Draft(nameOf(command.get(0)), runs);
    // In a list, a quoted star could still mean files.
    if (command.stream().anyMatch(word -> word.startsWith("*"))) {
      draft.put(
          "command",
          literal(command).stream()
              .map(word -> "'" + word.replace("'", "'\\''") + "'")
              .collect(joining(" ")),
          "the command");
    } else {
      draft.putList("command", literal(command), "the command");
    }
    draft.putList("processes", ranks, "the number of ranks");
    return draft;
  }

  private Draft ofScript(String program, @Nullable String runs, List<String> givenRanks)
      throws IOException {
    var draft = new Draft(nameOf(program), runs);
    draft.put("script", Shell.quoteAll(words), "the command");
    draft.putList(
        "processes",
        givenRanks.isEmpty() ? List.of(ranksOfScript()) : givenRanks,
        "the number of ranks");
    return draft;
  }

  /** Known only if the script's one launcher is plainly given a number. */
  private String ranksOfScript() throws IOException {
    ScriptOutline outline = outline();
    // Of several launches, the largest may lie in a branch that is not taken.
    OptionalInt ranks =
        outline.launches().size() == 1 ? outline.mostRanks(folder) : OptionalInt.empty();
    return ranks.isPresent() ? String.valueOf(ranks.getAsInt()) : Shape.ANY_PROCESSES;
  }

  private ScriptOutline outline() throws IOException {
    return ScriptOutline.ofScript(
        Shell.quoteAll(words), JobEnvironment.ofUser().with(variables).variables(), folder);
  }

  private static String nameOf(String program) {
    return program.replaceAll(".*/", "");
  }

  private static List<String> literal(List<String> words) {
    return words.stream().map(word -> Text.literal(word).toString()).toList();
  }
}
