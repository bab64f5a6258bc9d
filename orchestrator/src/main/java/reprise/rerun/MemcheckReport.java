package reprise.rerun;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import reprise.files.Folders;
import reprise.files.TextFiles;
import reprise.runner.Memcheck;
import reprise.text.Numbers;

/**
 * What valgrind has said of a replay. To print one unset number makes dozens of errors, so only the
 * first use of the same unset memory is shown.
 */
public final class MemcheckReport {
  private static final String ORIGIN = "Uninitialised value was created";

  private MemcheckReport() {}

  /** Takes the folder of the logs. */
  public static List<String> in(Path folder) throws IOException {
    List<String> logs =
        Folders.names(folder).stream()
            .filter(name -> name.startsWith(Memcheck.LOG_PREFIX))
            .toList();
    if (logs.isEmpty()) {
      return List.of("Valgrind did not start, so nothing was checked.");
    }
    List<String> errors = new ArrayList<>();
    for (String log : logs) {
      String text = TextFiles.read(folder.resolve(log)).replaceAll("(?m)^==[0-9]+== ?", "");
      errors.addAll(List.of(text.split("\n\n", -1)));
    }
    errors.removeIf(String::isBlank);
    List<String> lines = new ArrayList<>();
    lines.add(errors.isEmpty() ? "Valgrind found no error." : "Valgrind reports:");
    Set<String> subjects = new HashSet<>();
    for (String error : errors) {
      if (subjects.add(subjectOf(error.strip()))) {
        error.strip().lines().forEach(line -> lines.add("  " + line));
        lines.add("");
      }
    }
    if (subjects.size() < errors.size()) {
      lines.add(
          "Its logs have "
              + Numbers.counted(errors.size() - subjects.size(), "more error")
              + " of the same kinds.");
    }
    return lines;
  }

  /** Where valgrind has lost an unset value's origin, the outermost call stands for that. */
  private static String subjectOf(String error) {
    if (error.contains(ORIGIN)) {
      return error.substring(error.indexOf(ORIGIN));
    }
    return error.contains("uninitialised value")
        ? error.substring(error.lastIndexOf('\n') + 1)
        : error;
  }
}
