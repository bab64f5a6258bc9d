package reprise.job;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import reprise.directory.CellFolder;
import reprise.directory.FollowUpFolder;
import reprise.manifest.Launch;

/** How long a job of follow-up runs asks for. Queues start short jobs sooner. */
final class FollowUpTime {
  /** Some queues refuse shorter jobs. It also covers a job's start and a few brief diagnoses. */
  private static final Duration LEAST = Duration.ofMinutes(5);

  /** Where the queue's own limit is not known, this much is taken to be within it. */
  private static final Duration WITHIN_ANY_QUEUE = Duration.ofMinutes(15);

  private FollowUpTime() {}

  /**
   * Enough for each run to take its whole timeout, and never more than {@code usualSeconds}, which
   * is 0 for the queue's limit. Most runs take a fraction, which leaves room for further rounds.
   */
  static long secondsFor(List<Launch.Share> shares, Path root, long usualSeconds)
      throws IOException {
    Duration needed = Duration.ofMinutes(1);
    for (Launch.Share share : shares) {
      FollowUpFolder runs =
          new CellFolder(root.resolve(CellFolder.pathOf(share.cell()))).followUps();
      for (String name : share.followUps()) {
        long timeout = runs.requestFor(name).map(FollowUpFolder.Request::timeoutMillis).orElse(0L);
        if (timeout == 0) {
          return usualSeconds;
        }
        needed = needed.plusMillis(timeout);
      }
    }
    long seconds = Math.max(LEAST.toSeconds(), needed.toSeconds());
    return seconds < (usualSeconds == 0 ? WITHIN_ANY_QUEUE.toSeconds() : usualSeconds)
        ? seconds
        : usualSeconds;
  }
}
