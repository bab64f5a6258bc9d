package reprise.store;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import reprise.report.Numbers;

/** Why an attempt failed, in words that complete "Run 3 ...". */
final class FailureCause {
  private static final int KILLED_BY_SIGNAL = 128;

  /** What tools and the tracer say when the fault is not the program's. */
  private static final Map<Pattern, String> KNOWN =
      Map.of(
          Pattern.compile("the tracer use different MPI libraries"),
          "was built with another MPI than the tracer; set 'mpicc' and 'launcher' to those of the"
              + " program's",
          Pattern.compile(
              "likwid-accessD|perfmon_init|access to performance counters|Cannot access MSR",
              Pattern.CASE_INSENSITIVE),
          "could not be measured, since LIKWID has no access to this machine's counters; virtual"
              + " machines have none, and clusters often need a job option",
          Pattern.compile("perf_event_paranoid"),
          "could not be measured, since perf may not read counters here; see"
              + " /proc/sys/kernel/perf_event_paranoid");

  private FailureCause() {}

  static String of(RunRecord record, String stderr) {
    int code = record.exitCode();
    return switch (record.outcome()) {
      case "timeout" ->
          "outlived its timeout of "
              + Numbers.rounded((double) record.timeoutMillis() / 1000, 3)
              + " s";
      case "exit" ->
          known(stderr)
              .orElse(
                  "exited with code "
                      + code
                      + (code > KILLED_BY_SIGNAL && code < KILLED_BY_SIGNAL + 32
                          ? ", as after signal " + (code - KILLED_BY_SIGNAL)
                          : ""));
      case "unsuccessful" -> "printed no line that matches 'success'";
      case "untraced" -> known(stderr).orElse("left no trace: " + whyUntraced(record.linkage()));
      case "wrong_world" ->
          "had another number of ranks than was asked for: the launcher probably belongs to another"
              + " MPI than the program";
      case "many_worlds" -> "started more than one MPI program";
      case "unfinished" -> "ended before every rank had called MPI_Finalize";
      default -> "ended as '" + record.outcome() + "'";
    };
  }

  private static Optional<String> known(String stderr) {
    return KNOWN.entrySet().stream()
        .filter(sign -> sign.getKey().matcher(stderr).find())
        .map(Map.Entry::getValue)
        .sorted()
        .findFirst();
  }

  private static String whyUntraced(String linkage) {
    return switch (linkage) {
      case "static" ->
          "the program is linked statically, so the tracer cannot be preloaded; link it with a"
              + " shared MPI library";
      case "mpi" -> "the program is linked with MPI, but never called MPI_Init";
      case "no_mpi" ->
          "the program made no MPI call through a shared MPI library; if it is serial, set"
              + " 'tracing: off'";
      default ->
          "the script started no program that called MPI_Init; an MPI program must be started by"
              + " $REPRISE_LAUNCH or be the command";
    };
  }
}
