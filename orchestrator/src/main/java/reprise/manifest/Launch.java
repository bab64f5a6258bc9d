package reprise.manifest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The jobs of one launch, recorded before any is submitted.
 *
 * @param directory where the results directory was at the time
 * @param environment the variables that tune MPI, as its jobs start with them
 */
public record Launch(
    int format,
    int number,
    String time,
    String version,
    String scheduler,
    long commandTimeoutMillis,
    String directory,
    String tools,
    Submitter submitter,
    Map<String, String> environment,
    List<Job> jobs) {
  public static final int FORMAT = 1;

  /** The process that submits the jobs. */
  public record Submitter(String host, long pid, long startedMillis) {
    public static Submitter current() throws IOException {
      ProcessHandle self = ProcessHandle.current();
      return new Submitter(
          Files.readString(Path.of("/proc/sys/kernel/hostname")).strip(),
          self.pid(),
          startOf(self));
    }

    private static long startOf(ProcessHandle process) {
      return process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
    }

    /** Whether it is another process of this host that still runs. A zombie has no command. */
    public boolean runsBeside(Submitter other) {
      return host.equals(other.host)
          && pid != other.pid
          && ProcessHandle.of(pid)
              .filter(
                  process ->
                      startOf(process) == startedMillis && process.info().command().isPresent())
              .isPresent();
    }
  }

  /**
   * A trace array, or a job of the analysis.
   *
   * @param label names its files in the launch folder
   * @param name names it to the scheduler
   * @param elements each element's runs; none for the analysis
   */
  public record Job(String label, String name, List<List<Share>> elements) {
    /** Part 0 draws the report, after the others have measured their shares of the slices. */
    public static String analysisLabel(int part) {
      return part == 0 ? "analysis" : "kernel-" + part;
    }

    public boolean sharesKernels() {
      return analyses() && !label.equals(analysisLabel(0));
    }

    public boolean analyses() {
      return elements.isEmpty();
    }

    /** From 1, or 0 alone for a job that is no array. */
    public List<Integer> indices() {
      return analyses() ? List.of(0) : IntStream.rangeClosed(1, elements.size()).boxed().toList();
    }
  }

  /** Consecutive runs of the cell with this fingerprint. */
  public record Share(String cell, int first, int last) {}
}
