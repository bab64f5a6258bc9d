package reprise.campaign;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Knows the commands that start ranks. The recorder has the same list. */
public final class LauncherNames {
  private static final Pattern PROGRAMS =
      Pattern.compile(
          "(.*/)?(mpirun|mpiexec|orterun|prterun|srun|jsrun|aprun)(\\.(?!sh$)[\\w.-]+)?");

  private LauncherNames() {}

  /** Alone, flux may well be a solver. */
  public static boolean startsLine(List<String> words) {
    return (!words.isEmpty() && PROGRAMS.matcher(words.get(0)).matches())
        || (words.size() > 1 && words.get(0).matches("(.*/)?flux") && words.get(1).equals("run"));
  }

  /** The words from the first launcher on; none if there is none. */
  public static List<String> launchIn(List<String> words) {
    return IntStream.range(0, words.size())
        .mapToObj(at -> words.subList(at, words.size()))
        .filter(LauncherNames::startsLine)
        .findFirst()
        .orElse(List.of());
  }
}
