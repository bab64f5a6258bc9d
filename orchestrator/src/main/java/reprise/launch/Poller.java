package reprise.launch;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import reprise.scheduler.Scheduler;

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

  private final Scheduler scheduler;
  private final Duration shortest;
  private final Duration longest;
  private long pauseMillis;

  Poller(Scheduler scheduler) {
    this.scheduler = scheduler;
    shortest = scheduler.capabilities().shortestPoll();
    longest = scheduler.capabilities().longestPoll();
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
      pause(Math.max(pauseMillis, Math.min(longest.toMillis() * 10, tookMillis * 4)));
    }
  }

  private void pause(long millis) throws InterruptedIOException {
    try {
      scheduler.awaitNews(Duration.ofMillis(millis));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
