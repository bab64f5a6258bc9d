package reprise.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprise.files.Folders;
import reprise.files.RawNames;

/**
 * One call of a launcher within a run, as far as its folder shows it now. launch.bash, rank.bash
 * and the tracer write there.
 *
 * @param number in the order in which the launches began
 * @param names of the files in its folder
 */
record MpiLaunch(int number, Path folder, List<String> names) {
  private static final String PREFIX = "launch-";

  /** Its groups are the kind, the rank, the world's size and the last part of the name. */
  private static final Pattern OF_RANK =
      Pattern.compile("([a-z]+)-([0-9]{1,9})-of-([0-9]{1,9})\\.(?:.*\\.)?(.*)");

  /**
   * A file that the tracer has named after a rank.
   *
   * @param detail how a trace has ended, or a sign's number
   */
  record RankFile(String name, int rank, int worldSize, String detail) {}

  /**
   * What a script has called.
   *
   * @param line its folder and words, which tell it from launches that run beside it
   * @param launcher the words before the program
   */
  record Call(String line, String program, List<String> launcher) {}

  static Path folderIn(Path traces, int number) {
    return traces.resolve(PREFIX + number);
  }

  static MpiLaunch read(Path traces, int number) throws IOException {
    Path folder = folderIn(traces, number);
    return new MpiLaunch(number, folder, Folders.names(folder));
  }

  /** The numbers of those that a script has begun and that have not ended. */
  static Set<Integer> running(Path traces) throws IOException {
    Set<Integer> running = new HashSet<>();
    for (int event : eventsIn(traces)) {
      running.remove(-event);
      if (event > 0) {
        running.add(event);
      }
    }
    return running;
  }

  /** A launch's number as it begins, and the negative as it ends. */
  private static List<Integer> eventsIn(Path traces) throws IOException {
    return textOf(traces.resolve("order"))
        .lines()
        .filter(line -> line.matches("[+-][0-9]{1,9}"))
        .map(Integer::valueOf)
        .toList();
  }

  /**
   * In the order in which they began. Among those that ran side by side that is chance, so their
   * lines decide.
   */
  static List<MpiLaunch> allIn(Path traces) throws IOException {
    Map<Integer, Integer> groups = new TreeMap<>();
    int group = 0;
    int running = 0;
    for (int event : eventsIn(traces)) {
      group = running == 0 ? event : group;
      running += Integer.signum(event);
      groups.putIfAbsent(Math.abs(event), group);
    }
    record Placed(int group, String line, MpiLaunch launch) {}
    List<Placed> all = new ArrayList<>();
    for (int number = 1; Files.isDirectory(folderIn(traces, number)); number++) {
      MpiLaunch launch = read(traces, number);
      all.add(new Placed(groups.getOrDefault(number, number), launch.call().line(), launch));
    }
    all.sort(Comparator.comparingInt(Placed::group).thenComparing(Placed::line));
    return all.stream().map(Placed::launch).toList();
  }

  private static String textOf(Path file) throws IOException {
    try {
      return RawNames.decode(Files.readAllBytes(file));
    } catch (NoSuchFileException e) {
      return "";
    }
  }

  private String text(String name) throws IOException {
    return names.contains(name) ? textOf(folder.resolve(name)) : "";
  }

  /** Empty throughout for the launch of a command, which the runner has made itself. */
  Call call() throws IOException {
    List<String> fields = List.of(text("line").split("\0", -1));
    return fields.size() < 3
        ? new Call("", "", List.of())
        : new Call(fields.get(0), fields.get(1), fields.subList(2, fields.size() - 1));
  }

  /** Shell code that sets the variables and the folder in which a script has called it. */
  Path surroundings() {
    return folder.resolve("surroundings");
  }

  List<RankFile> files(String kind) {
    List<RankFile> files = new ArrayList<>();
    for (String name : names) {
      Matcher parts = name.startsWith(kind) ? OF_RANK.matcher(name) : null;
      if (parts != null && parts.matches() && parts.group(1).equals(kind)) {
        files.add(
            new RankFile(
                name,
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(parts.group(3)),
                parts.group(4)));
      }
    }
    return files;
  }

  List<RankFile> traces() {
    return files("rank");
  }

  boolean hasStartedRanks() {
    return names.contains("ranks");
  }

  boolean hasSeveralRanks() throws IOException {
    return text("ranks").lines().count() > 1 || text("ranks").matches("(?s)[1-9].*");
  }

  /** The process ids of the ranks on the runner's own node, by their ranks. */
  Map<Integer, Long> processesHere() throws IOException {
    Map<Integer, Long> processes = new TreeMap<>();
    for (String line : text("ranks").lines().toList()) {
      // Appends from several nodes can spoil a line.
      if (line.matches("[0-9]{1,9} [0-9]{1,9}")) {
        String[] words = line.split(" ", -1);
        processes.put(Integer.valueOf(words[0]), Long.valueOf(words[1]));
      }
    }
    return processes;
  }

  /** The launcher's exit code, if it has failed where the script may not have noticed; else 0. */
  int unseenStatus() throws IOException {
    String status = text("status").strip();
    return status.isEmpty() ? 0 : Integer.parseInt(status);
  }

  /** Whether it ran under Slurm, and a script has taken its standard error. */
  boolean hasHiddenErrors() {
    return names.contains("hidden-errors");
  }

  /** Empty unless its ranks are a job of Flux's. */
  String fluxJob() throws IOException {
    return text("flux-job").strip();
  }
}
