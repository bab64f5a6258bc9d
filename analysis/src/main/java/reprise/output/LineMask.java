package reprise.output;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Leaves out the lines that the user ignores, and those that are not the program's. */
final class LineMask {
  /** MPI libraries, launchers and schedulers sign their own messages so. */
  private static final Pattern SIGNATURE =
      Pattern.compile(
          "^(srun|mpirun|mpiexec|prterun|slurmstepd|reprise)[\\w.]*: |\\[[\\w.-]+(:[0-9]+){1,2}]"
              + " |\\[[\\w.-]+]\\[\\[[0-9,]+],[0-9]+]\\[[^]]*] ");

  private final boolean mayBeLaunchers;
  private final List<Pattern> ignored;

  LineMask(List<Pattern> ignored, boolean mayBeLaunchers) {
    this.mayBeLaunchers = mayBeLaunchers;
    this.ignored = ignored;
  }

  /** The lines of a text that are the program's results. */
  List<String> linesOf(String file, String text) {
    // Ranks that write at once can tear a message from its signature.
    Set<String> messages =
        text.lines()
            .filter(line -> isSigned(file, line))
            .flatMap(line -> Stream.concat(Stream.of(line), SIGNATURE.splitAsStream(line)))
            .collect(Collectors.toSet());
    return text.lines()
        .filter(line -> !line.isBlank() && !messages.contains(line) && !ignores(line))
        .toList();
  }

  /** Among a rank's own lines, only the tracer's and those of UCX are not the program's. */
  boolean isSigned(String file, String line) {
    boolean isStderr = file.equals(RunOutput.STDERR);
    return ((isStderr && (mayBeLaunchers || line.startsWith("reprise: ")))
            || line.contains(" UCX  "))
        && SIGNATURE.matcher(line).find();
  }

  boolean isResult(String file, String line) {
    return !isSigned(file, line) && !ignores(line);
  }

  boolean ignoresLines() {
    return !ignored.isEmpty();
  }

  private boolean ignores(String line) {
    return ignored.stream().anyMatch(pattern -> pattern.matcher(line).find());
  }

  /** Takes the name of a file or a dataset. */
  boolean ignoresAllOf(String name) {
    return ignored.stream().anyMatch(pattern -> pattern.matcher(name).matches());
  }
}
