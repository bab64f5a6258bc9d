package reprise.rerun;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Copies what a run prints to this process's own output and error, while a debugger has the
 * terminal too.
 */
final class LiveLogs {
  /** Finds the run's folder, once it has one. */
  @FunctionalInterface
  interface Place {
    Optional<Path> now() throws IOException;
  }

  private final Place place;
  private final Map<String, PrintStream> targets =
      Map.of("stdout.log", System.out, "stderr.log", System.err);
  private final Map<String, Long> copied = new HashMap<>();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> copying;

  LiveLogs(Place place) {
    this.place = place;
    copying = timer.scheduleWithFixedDelay(this::copy, 0, 50, TimeUnit.MILLISECONDS);
  }

  void finish() {
    copying.cancel(false);
    timer.shutdown();
    copy();
  }

  private synchronized void copy() {
    try {
      for (Path folder : place.now().stream().toList()) {
        for (Map.Entry<String, PrintStream> log : targets.entrySet()) {
          try (InputStream in = Files.newInputStream(folder.resolve(log.getKey()))) {
            in.skipNBytes(copied.getOrDefault(log.getKey(), 0L));
            copied.merge(log.getKey(), in.transferTo(log.getValue()), Long::sum);
          }
          log.getValue().flush();
        }
      }
    } catch (IOException e) {
      // The folder is just being published, and the next look finds it there.
    }
  }
}
