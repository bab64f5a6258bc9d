package reprise.store;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import reprise.storage.DamagedFileException;
import reprise.storage.FormatVersion;
import reprise.storage.TextFiles;

/** What the runner noted of an attempt, in {@code run.txt}. */
public record RunRecord(
    String outcome,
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
    String linkage) {
  private static final int FORMAT = 1;

  static RunRecord read(Path attempt) throws IOException {
    Path file = attempt.resolve("run.txt");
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
          shared.apply("outcome"),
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
          shared.apply("linkage"));
    } catch (NoSuchFileException | IllegalArgumentException e) {
      throw new DamagedFileException(file, "it is missing or incomplete");
    }
  }

  public boolean timedOut() {
    return outcome.equals("timeout");
  }
}
