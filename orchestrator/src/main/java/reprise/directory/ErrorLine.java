package reprise.directory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import reprise.files.Folders;

/**
 * What a program itself said when it failed, among all that MPI and its launcher add.
 *
 * @param log relative to the attempt's folder
 */
record ErrorLine(String text, String log) {
  private static final String STDERR = "stderr.log";
  private static final int MOST_OWN_LOGS = 8;
  private static final Pattern OWN_LOG = Pattern.compile("(?i).*\\.(log|out|err)|log\\..*|CRASH");

  /** Open MPI frames its advice with lines of 74 dashes. */
  private static final Pattern FRAMED_ADVICE = Pattern.compile("(?ms)^-{74}$.*?^-{74}$");

  private static final Pattern OF_LAUNCHER =
      Pattern.compile(
          "^(srun|slurmstepd|mpirun|mpiexec|prterun|flux-\\w+|[0-9.]+s)[\\w.]*:"
              + " |^\\[[\\w.-]+[:@][\\w.@:-]+] |^=(  |==)|called MPI_Abort|^YOUR APPLICATION|^This"
              + " typically refers|^Please see the FAQ");
  private static final Pattern SAYS_ERROR =
      Pattern.compile(
          "^\\W*(\\w+\\.)*\\w*(ERROR|Error|FATAL|Fatal|Exception)\\b|\\b(ERROR|FATAL)\\b|(?i:\\b(error|fatal):)|Assertion"
              + " .* failed|what\\(\\): |^STOP |^Program received signal ");
  private static final Pattern MPI_ERROR = Pattern.compile("\\*\\*\\* MPI_ERR_");

  /** Where no line speaks of an error, a run that has exited is taken at its last word. */
  static ErrorLine find(Path attempt, RunRecord record, UnaryOperator<String> hider)
      throws IOException {
    List<String> errors = linesOf(attempt.resolve(STDERR), hider);
    List<String> own = errors.stream().filter(OF_LAUNCHER.asPredicate().negate()).toList();
    Optional<ErrorLine> found = in(own, STDERR).findFirst();
    for (String log : found.isPresent() ? List.<String>of() : otherLogs(attempt, record)) {
      if (found.isEmpty()) {
        found = in(linesOf(attempt.resolve(log), hider), log).reduce((earlier, later) -> later);
      }
    }
    boolean hasExited = record.outcome() == RunRecord.Outcome.EXIT;
    return found.orElse(
        new ErrorLine(
            errors.stream()
                .filter(MPI_ERROR.asPredicate())
                .map(line -> line.replaceFirst(".*\\*\\*\\* ", ""))
                .findFirst()
                .orElse(hasExited && !own.isEmpty() ? own.get(own.size() - 1).strip() : ""),
            STDERR));
  }

  private static List<String> linesOf(Path log, UnaryOperator<String> hider) throws IOException {
    return LogTail.of(
            log, Integer.MAX_VALUE, text -> FRAMED_ADVICE.matcher(hider.apply(text)).replaceAll(""))
        .lines()
        .toList();
  }

  /** A line that ends in a colon is continued by the next. */
  private static Stream<ErrorLine> in(List<String> lines, String log) {
    return IntStream.range(0, lines.size())
        .filter(at -> SAYS_ERROR.matcher(lines.get(at)).find())
        .mapToObj(
            at -> {
              String line = lines.get(at).strip();
              boolean goesOn = line.endsWith(":") && at + 1 < lines.size();
              return new ErrorLine(goesOn ? line + " " + lines.get(at + 1).strip() : line, log);
            });
  }

  /** Standard output, and the logs that the run has written itself. */
  private static List<String> otherLogs(Path attempt, RunRecord record) throws IOException {
    Path work = attempt.resolve("work");
    return Stream.concat(
            Stream.of("stdout.log"),
            Folders.names(work).stream()
                .filter(OWN_LOG.asMatchPredicate())
                .filter(name -> !Files.isSymbolicLink(work.resolve(name)))
                .filter(
                    name ->
                        work.resolve(name).toFile().lastModified() >= record.startedMicros() / 1000)
                .limit(MOST_OWN_LOGS)
                .map(name -> "work/" + name))
        .toList();
  }
}
