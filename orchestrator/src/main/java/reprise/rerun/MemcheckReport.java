package reprise.rerun;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import reprise.files.Folders;
import reprise.files.TextFiles;
import reprise.runner.Memcheck;

/** What valgrind has said of a replay. */
public final class MemcheckReport {
  private MemcheckReport() {}

  /** Takes the folder of the logs. */
  public static List<String> in(Path folder) throws IOException {
    List<String> logs =
        Folders.names(folder).stream().filter(name -> name.startsWith(Memcheck.LOG_PREFIX)).toList();
    if (logs.isEmpty()) {
      return List.of("Valgrind did not start, so nothing was checked.");
    }
    List<String> lines = new ArrayList<>();
    for (String log : logs) {
      TextFiles.read(folder.resolve(log)).lines().forEach(lines::add);
    }
    lines.add(0, lines.isEmpty() ? "Valgrind found no error." : "Valgrind reports:");
    return lines;
  }
}
