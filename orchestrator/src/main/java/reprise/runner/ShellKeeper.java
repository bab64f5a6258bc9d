package reprise.runner;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reprise.files.Bundled;
import reprise.process.Processes;

/**
 * The keeper of a machine that has no C compiler. It cannot adopt orphans, so it ends only what has
 * stayed in the command's process group. Its ticks are those of keeper/keeper.c.
 */
final class ShellKeeper implements Keeper {
  private static final long TICK_MICROS = 250_000;
  private static final long LATEST_TICK_MICROS = 1_000_000;

  private final String script = Bundled.text("scripts/plain-keeper");
  private final Path root;
  private final Map<String, String> environment;
  private final List<String> processors;
  private volatile boolean isDismissed;

  ShellKeeper(Path root, Map<String, String> environment, List<String> processors) {
    this.root = root;
    this.environment = environment;
    this.processors = processors;
  }

  @Override
  public Exit run(Command command, @Nullable Watch watch) throws IOException {
    List<String> words = new ArrayList<>();
    if (!processors.isEmpty()) {
      words.addAll(List.of("taskset", "-c", String.join(",", processors)));
    }
    Streams streams = command.streams();
    words.addAll(List.of("bash", "-pc", script, command.words().get(0)));
    words.addAll(List.of("" + streams.input(), "" + streams.output(), "" + streams.errors()));
    words.add(command.program());
    words.addAll(command.words().subList(1, command.words().size()));
    Map<String, String> variables = new HashMap<>(environment);
    variables.putAll(command.variables());
    long startedMicros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    Process process = Processes.startWithOpenInput(words, variables, command.folder());
    try (OutputStream lifeline = process.getOutputStream()) {
      return await(process, lifeline, command.limitMillis() * 1000, watch, startedMicros);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private Exit await(
      Process process,
      OutputStream lifeline,
      long limitMicros,
      @Nullable Watch watch,
      long startedMicros)
      throws IOException, InterruptedException {
    long elapsed = 0;
    long suspended = 0;
    boolean timedOut = false;
    boolean isEnding = false;
    for (long last = System.nanoTime(); process.isAlive(); ) {
      boolean hasEnded = process.waitFor(TICK_MICROS, TimeUnit.MICROSECONDS);
      long passed = (System.nanoTime() - last) / 1000;
      last += passed * 1000;
      long lost = passed > LATEST_TICK_MICROS ? passed - TICK_MICROS : 0;
      suspended += lost;
      elapsed += passed - lost;
      if (!hasEnded && !isEnding) {
        timedOut = limitMicros > 0 && elapsed >= limitMicros;
        isEnding = timedOut || isDismissed || (watch != null && watch.shouldEnd());
      }
      if (isEnding) {
        lifeline.close();
      }
    }
    if (isDismissed) {
      throw new InterruptedIOException();
    }
    return new Exit(process.exitValue(), startedMicros, elapsed, suspended, timedOut);
  }

  /** Nothing is preloaded where there is no compiler. */
  @Override
  public String plainRoot() {
    return root.toString();
  }

  @Override
  public void dismiss() {
    isDismissed = true;
  }

  @Override
  public void close() {}
}
