package reprise.launch;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import reprise.process.Processes;

/** Repeats a look, ever more rarely while nothing changes. */
final class Poller {
  /** What a look found. */
  enum Finding {
    CHANGED,
    UNCHANGED,
    FINISHED
  }

  /** One look. */
  @FunctionalInterface
  interface Look {
    Finding take() throws IOException;
  }

  private final Duration shortest;
  private final Duration longest;
  private long pauseMillis;

  Poller(Duration shortest, Duration longest) {
    this.shortest = shortest;
    this.longest = longest;
    pauseMillis = shortest.toMillis();
  }

  void repeat(Look look) throws IOException {
    while (true) {
      long began = System.nanoTime();
      Finding finding = look.take();
      if (finding == Finding.FINISHED) {
        return;
      }
      pauseMillis =
          finding == Finding.CHANGED
              ? Math.max(shortest.toMillis(), pauseMillis / 2)
              : Math.min(longest.toMillis(), pauseMillis * 3 / 2);
      // However large the campaign, looking takes a small part of the time.
      long tookMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
      Processes.sleep(
          Duration.ofMillis(
              Math.max(pauseMillis, Math.min(longest.toMillis() * 10, tookMillis * 4))));
    }
  }
}
