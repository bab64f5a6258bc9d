package reprise.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import reprise.report.Numbers;
import reprise.storage.DamagedFileException;
import reprise.storage.FormatVersion;

/** What the runner noted of an attempt, in {@code run.txt}. */
public record RunRecord(
    String outcome,
    int exitCode,
    long seed,
    long startedMicros,
    long elapsedMicros,
    long timeoutMillis,
    long traceBytes,
    int launch,
    String host,
    String cpu,
    String launcher) {
  private static final int FORMAT = 1;
  private static final int KILLED_BY_SIGNAL = 128;

  static RunRecord read(Path attempt) throws IOException {
    Path file = attempt.resolve("run.txt");
    Map<String, String> fields = new HashMap<>();
    try {
      for (String line : new String(Files.readAllBytes(file), UTF_8).lines().toList()) {
        int equals = line.indexOf('=');
        fields.put(line.substring(0, Math.max(0, equals)), line.substring(equals + 1));
      }
      Function<String, String> text =
          name -> Optional.ofNullable(fields.get(name)).orElseThrow(IllegalArgumentException::new);
      ToLongFunction<String> number = name -> Long.parseLong(text.apply(name));
      FormatVersion.require(file, (int) number.applyAsLong("format"), FORMAT);
      return new RunRecord(
          text.apply("outcome"),
          (int) number.applyAsLong("exit_code"),
          number.applyAsLong("seed"),
          number.applyAsLong("started_us"),
          number.applyAsLong("elapsed_us"),
          number.applyAsLong("timeout_ms"),
          number.applyAsLong("trace_bytes"),
          (int) number.applyAsLong("launch"),
          text.apply("host"),
          text.apply("cpu"),
          text.apply("launcher"));
    } catch (NoSuchFileException | IllegalArgumentException e) {
      throw new DamagedFileException(file, "it is missing or incomplete");
    }
  }

  public boolean timedOut() {
    return outcome.equals("timeout");
  }

  /** Completes "Run 3 ...". */
  public String cause() {
    return switch (outcome) {
      case "timeout" ->
          "outlived its timeout of " + Numbers.rounded(timeoutMillis / 1000.0, 3) + " s";
      case "exit" ->
          "exited with code "
              + exitCode
              + (exitCode > KILLED_BY_SIGNAL && exitCode < KILLED_BY_SIGNAL + 32
                  ? ", as after signal " + (exitCode - KILLED_BY_SIGNAL)
                  : "");
      case "untraced" ->
          "left no trace: it never called MPI_Init through the C interface of a shared MPI library"
              + " (it may be serial, static or Fortran)";
      case "wrong_world" ->
          "had another number of ranks than was asked for: the launcher probably belongs to another"
              + " MPI than the program";
      case "many_worlds" -> "started more than one MPI program";
      case "unfinished" -> "ended before every rank had called MPI_Finalize";
      default -> "ended as '" + outcome + "'";
    };
  }
}
