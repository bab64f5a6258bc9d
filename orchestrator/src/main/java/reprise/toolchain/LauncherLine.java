package reprise.toolchain;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import reprise.files.Bundled;
import reprise.process.Processes;
import reprise.scheduler.Commands;

/**
 * A launcher's line, such as {@code mpirun -np 4 ./solver in.dat}, taken apart by the same script
 * that jobs use.
 *
 * @param launcher with the first program's options, but not its number of ranks
 * @param ranks of all programs together; empty if the line does not tell
 * @param commands each program with its arguments
 */
public record LauncherLine(List<String> launcher, String ranks, List<List<String>> commands) {
  private static final String PRINT_ROLES =
      """
      read_launcher_line "$@"
      printf '%s\\0' "$ranks"
      for at in "${!words[@]}"; do printf '%s\\0' "${roles[at]}" "${words[at]}"; done
      """;

  /** Programs are looked for from {@code folder}, to tell them from the values of options. */
  public static LauncherLine parse(List<String> words, Path folder) throws IOException {
    List<String> call =
        new ArrayList<>(
            List.of(
                "bash", "-pc", Bundled.text("scripts/launcher_line.bash") + PRINT_ROLES, "bash"));
    call.addAll(words);
    String[] fields =
        Processes.run(Commands.Request.of(call, unchanged -> {}), folder, Duration.ofMinutes(1))
            .out()
            .split("\0", -1);
    var line = new LauncherLine(new ArrayList<>(), fields[0], new ArrayList<>());
    for (int at = 1; at + 1 < fields.length; at += 2) {
      line.add(fields[at], fields[at + 1]);
    }
    return line;
  }

  private void add(String role, String word) {
    if (role.equals("program")) {
      commands.add(new ArrayList<>(List.of(word)));
    } else if (role.equals("argument")) {
      commands.get(commands.size() - 1).add(word);
    } else if (role.equals("launcher") && commands.isEmpty()) {
      launcher.add(word);
    }
  }
}
