package reprise.toolchain;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import reprise.campaign.LauncherNames;

/**
 * What can be told of a shell script, and of the scripts that it names, without running it. That is
 * only needed for what has to be chosen before any run: the MPI, and the size of an allocation.
 *
 * @param lines the words of each simple command, with plainly assigned variables filled in
 */
public record ScriptOutline(List<List<String>> lines) {
  public static ScriptOutline ofScript(String script, Map<String, String> variables, Path folder)
      throws IOException {
    return new ScriptOutline(ScriptReader.linesOf(script, variables, folder));
  }

  /** A path such as {@code $(dirname $0)/solver} is tried by its last name. */
  static Optional<Path> fileNamed(String word, Path folder) {
    return Stream.of(word, word.replaceFirst("^(\\$[^/]*)?/", ""))
        .map(name -> name.startsWith("/") ? new File(name) : new File(folder.toFile(), name))
        .filter(File::isFile)
        .map(File::toPath)
        .findFirst();
  }

  /** The lines that call a launcher, each from that word on. */
  public List<List<String>> launches() {
    return lines.stream()
        .map(LauncherNames::launchIn)
        .filter(launch -> launch.size() > 1 && !launch.get(1).matches("--?(version|help|V)"))
        .distinct()
        .toList();
  }

  /** The ranks of its largest launch; empty unless each launcher is plainly given a number. */
  public OptionalInt mostRanks(Path folder) throws IOException {
    List<Integer> counts = new ArrayList<>();
    for (List<String> launch : launches()) {
      String ranks = LauncherLine.parse(launch, folder).ranks();
      // jsrun counts resource sets.
      if (launch.get(0).endsWith("jsrun") || !ranks.matches("[1-9][0-9]{0,8}")) {
        return OptionalInt.empty();
      }
      counts.add(Integer.parseInt(ranks));
    }
    return counts.stream().mapToInt(Integer::intValue).max();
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
