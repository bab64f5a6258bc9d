package reprise.runner;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import reprise.manifest.Launch;

/**
 * How jobs call the hidden {@code reprise task}. The runner leaves whatever reads traces to a JVM
 * of its own, so that it stays small itself.
 */
public final class TaskCall {
  /** Raised when jobs call it in a new way. */
  public static final int PROTOCOL = 2;

  // In the folder of a launch's tools.
  public static final String JAR = "reprise.jar";
  public static final String ANALYSIS_OPTIONS = "analysis.options";
  public static final String RUNNER_OPTIONS = "runner.options";

  /** A job's script sets this to the mebibytes that it has, where the scheduler says. */
  public static final String GRANTED_PROPERTY = "reprise.granted";

  static final Map<String, String> VARIABLES = Map.of("LC_ALL", "C.UTF-8", "MALLOC_ARENA_MAX", "2");

  /** Starts each line of the answer, among which a JVM may print its own. */
  private static final String WANTED = "wanted";

  private TaskCall() {}

  /** The words that follow the JVM's options, from the results directory. */
  public static List<String> of(String tools) {
    return List.of("-jar", tools + "/" + JAR, "task", "--protocol=" + PROTOCOL, ".");
  }

  static List<String> forAnalysis(Job job) {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.add("@" + job.tasks().tools() + "/" + ANALYSIS_OPTIONS);
    words.addAll(job.tasks().quickStart());
    long granted = Long.getLong(GRANTED_PROPERTY, 0);
    if (granted > 0) {
      words.add("-XX:MaxRAM=" + granted + "m");
    }
    words.addAll(of(job.tasks().tools()));
    return words;
  }

  /** A line of the diagnosis's answer. */
  public static String lineFor(Launch.Share wanted) {
    return WANTED + " " + wanted.cell() + " " + String.join(" ", wanted.followUps());
  }

  static List<Launch.Share> sharesIn(String answer) {
    return answer
        .lines()
        .map(line -> List.of(line.split(" ")))
        .filter(words -> words.size() > 2 && words.get(0).equals(WANTED))
        .map(words -> Launch.Share.ofFollowUps(words.get(1), words.subList(2, words.size())))
        .toList();
  }
}
