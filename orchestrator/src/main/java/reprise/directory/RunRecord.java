package reprise.directory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import reprise.files.DamagedFileException;
import reprise.files.FormatVersion;
import reprise.files.TextFiles;
import reprise.manifest.Linkage;
import reprise.stamp.Circumstances;

/**
 * What the runner noted of an attempt, in {@code run.txt}.
 *
 * @param attempt the name of the folder in which it was made; empty if that was not recorded
 * @param hasOnePrinter the tracer of Reprise 0.2.0 saw at most one rank print
 */
public record RunRecord(
    int format,
    Outcome outcome,
    int exitCode,
    long seed,
    long startedMicros,
    long elapsedMicros,
    long timeoutMillis,
    long traceBytes,
    boolean ranOutOfRoom,
    int launch,
    String host,
    String cpu,
    String launcher,
    Linkage linkage,
    boolean hasOnePrinter,
    int parallel,
    ZoneOffset zone,
    String attempt) {
  public static final String FILE = "run.txt";
  public static final int FORMAT = 2;

  /** How an attempt ended. */
  public enum Outcome {
    FINISHED,
    TIMEOUT,
    /** All ranks waited in MPI for each other, and the runner ended them. */
    DEADLOCK,
    /** With a code other than 0. */
    EXIT,
    /** Without its {@code success} line. */
    UNSUCCESSFUL,
    UNTRACED,
    /** With another number of ranks than was asked for. */
    WRONG_WORLD,
    MANY_WORLDS,
    /** Before every rank had called {@code MPI_Finalize}. */
    UNFINISHED
  }

  public static RunRecord read(Path folder) throws IOException {
    Path file = folder.resolve(FILE);
    Map<String, String> fields = new HashMap<>(32);
    try {
      String content = TextFiles.read(file);
      // A line without its end is cut off.
      for (int start = 0, end = content.indexOf('\n');
          end >= 0;
          start = end + 1, end = content.indexOf('\n', start)) {
        int equals = content.indexOf('=', start);
        if (equals >= 0 && equals < end) {
          fields.put(content.substring(start, equals), content.substring(equals + 1, end));
        }
      }
      Function<String, String> text =
          name -> Optional.ofNullable(fields.get(name)).orElseThrow(IllegalArgumentException::new);
      // 100,000 runs have a handful of hosts.
      Function<String, String> shared = text.andThen(String::intern);
      ToLongFunction<String> number = name -> Long.parseLong(text.apply(name));
      FormatVersion.require(file, (int) number.applyAsLong("format"), FORMAT);
      return new RunRecord(
          (int) number.applyAsLong("format"),
          Outcome.valueOf(text.apply("outcome").toUpperCase(Locale.ROOT)),
          (int) number.applyAsLong("exit_code"),
          number.applyAsLong("seed"),
          number.applyAsLong("started_us"),
          number.applyAsLong("elapsed_us"),
          number.applyAsLong("timeout_ms"),
          number.applyAsLong("trace_bytes"),
          number.applyAsLong("ranks_out_of_room") > 0,
          (int) number.applyAsLong("launch"),
          shared.apply("host"),
          shared.apply("cpu"),
          shared.apply("launcher"),
          Linkage.named(text.apply("linkage")),
          number.applyAsLong("trace_bytes") > 0
              && fields.getOrDefault("printing_ranks", "").matches("[01]"),
          Integer.parseInt(fields.getOrDefault("parallel", "1")),
          fields.containsKey("zone")
              ? ZoneOffset.of(text.apply("zone"))
              : ZoneId.systemDefault()
                  .getRules()
                  .getOffset(Instant.ofEpochMilli(number.applyAsLong("started_us") / 1000)),
          fields.getOrDefault("attempt", ""));
    } catch (NoSuchFileException | IllegalArgumentException | DateTimeException e) {
      throw new DamagedFileException(file, "it is missing or incomplete");
    }
  }

  /** {@code processors} are those of its lane, if runs went side by side. */
  public void write(Path folder, String processors) throws IOException {
    List<String> lines =
        List.of(
            "format=" + format,
            "outcome=" + outcome.name().toLowerCase(Locale.ROOT),
            "exit_code=" + exitCode,
            "seed=" + seed,
            "started_us=" + startedMicros,
            "elapsed_us=" + elapsedMicros,
            "timeout_ms=" + timeoutMillis,
            "trace_bytes=" + traceBytes,
            "ranks_out_of_room=" + (ranOutOfRoom ? 1 : 0),
            "launch=" + launch,
            "host=" + host,
            "cpu=" + cpu,
            "launcher=" + launcher,
            "linkage=" + linkage.name().toLowerCase(Locale.ROOT),
            "parallel=" + parallel,
            "processors=" + processors,
            "zone=" + zone,
            "attempt=" + attempt,
            "");
    Files.writeString(folder.resolve(FILE), String.join("\n", lines));
  }

  /** Clocks that tick coarsely, and those of other nodes, may be a little off. */
  public Circumstances circumstances() {
    var span =
        new Circumstances.Span(
            startedMicros / 1_000_000 - 1, (startedMicros + elapsedMicros) / 1_000_000 + 1);
    return new Circumstances(List.of(span), zone, Set.of(host), Set.of(), attempt);
  }

  public boolean timedOut() {
    return outcome == Outcome.TIMEOUT;
  }

  /** A run of Reprise 0.1.0 stays as it is, since that release's own jobs may still read it. */
  public boolean keepsTrace() {
    return format == 1;
  }

  /** Where the model of the attempt in this folder is stored. */
  public Path modelIn(Path folder) {
    return folder.resolve(keepsTrace() ? "model.bin" : CellFolder.TRACE);
  }
}
