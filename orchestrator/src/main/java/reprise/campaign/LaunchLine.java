package reprise.campaign;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reprise.storage.BadInputException;

/**
 * A command as it is typed at a shell, such as {@code mpirun -np 4 ./solver in.dat}.
 *
 * @param launcher with its options, but not the number of ranks; empty if there is none
 */
public record LaunchLine(List<String> launcher, @Nullable String processes, List<String> command) {
  private static final Pattern COUNT = Pattern.compile("(?:--?np?|--ntasks|--nrs)(?:=?([0-9]+))?");
  private static final Pattern TAKES_TWO = Pattern.compile("--?(g?mca|g?env|prtemca|pmixmca)");
  private static final Pattern TAKES_ONE =
      Pattern.compile(
          "-[xHfNctpAJ]|--?(host|hosts|hostfile|machinefile|ppn|npernode|map-by|bind-to|rank-by|wdir|prefix|mpi|timeout|partition|account|time|nodes)");

  public static LaunchLine parse(List<String> words) {
    if (words.isEmpty()) {
      throw new BadInputException(
          "give a command after --, as in: -- mpirun -np 4 ./solver in.dat");
    }
    if (!ExperimentReader.LAUNCHERS.matcher(words.get(0)).matches()) {
      return new LaunchLine(List.of(), null, words);
    }
    List<String> launcher = new ArrayList<>(words.subList(0, 1));
    String processes = null;
    int at = 1;
    while (at < words.size() && words.get(at).startsWith("-")) {
      String option = words.get(at);
      Matcher count = COUNT.matcher(option);
      int values =
          count.matches()
              ? (count.group(1) == null ? 1 : 0)
              : TAKES_TWO.matcher(option).matches()
                  ? 2
                  : TAKES_ONE.matcher(option).matches() || isNumber(words, at + 1) ? 1 : 0;
      List<String> whole = words.subList(at, Math.min(words.size(), at + 1 + values));
      if (count.matches()) {
        processes = values == 0 ? count.group(1) : whole.get(whole.size() - 1);
      } else {
        launcher.addAll(whole);
      }
      at += whole.size();
    }
    List<String> command = words.subList(at, words.size());
    if (command.isEmpty()) {
      throw new BadInputException("no program follows " + String.join(" ", words));
    }
    if (command.contains(":")) {
      throw new BadInputException(
          "several programs in one "
              + words.get(0)
              + " are not supported; start them from one script that looks at its rank");
    }
    return new LaunchLine(launcher, processes, command);
  }

  private static boolean isNumber(List<String> words, int at) {
    return at < words.size() && words.get(at).matches("[0-9]+");
  }

  /** {@code otherwise} is the number of ranks if the line gives none. */
  public Draft draft(@Nullable String runs, List<String> otherwise) {
    if (processes == null && otherwise.isEmpty()) {
      throw new BadInputException(
          "say how many ranks to start, as in: -- mpirun -np 4 " + command.get(0));
    }
    if (processes != null && !otherwise.isEmpty()) {
      throw new BadInputException("the number of ranks is given twice, by -p and in the command");
    }
    var draft = new Draft(command.get(0).replaceAll(".*/", ""), runs);
    draft.putList("command", literal(command), "the command");
    draft.putList(
        "processes", processes == null ? otherwise : List.of(processes), "the number of ranks");
    // A plain launcher is left to the site, so that the campaign runs anywhere.
    if (launcher.size() > 1
        || !Set.of("", "mpirun", "mpiexec").contains(String.join("", launcher))) {
      draft.putList("launcher", literal(launcher), "the launcher");
    }
    return draft;
  }

  private static List<String> literal(List<String> words) {
    return words.stream().map(word -> Text.literal(word).toString()).toList();
  }
}
