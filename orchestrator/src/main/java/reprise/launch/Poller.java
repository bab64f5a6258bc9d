package reprise.launch;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.quartz.DateBuilder;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.TriggerBuilder;
import org.quartz.impl.DirectSchedulerFactory;
import org.quartz.simpl.RAMJobStore;
import org.quartz.simpl.SimpleThreadPool;

/** Repeats a look through Quartz, ever more rarely while nothing changes. */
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
  private final CompletableFuture<Finding> finished = new CompletableFuture<>();
  private long pauseMillis;

  Poller(Duration shortest, Duration longest) {
    this.shortest = shortest;
    this.longest = longest;
    pauseMillis = shortest.toMillis();
  }

  void repeat(Look look) throws IOException {
    try {
      org.quartz.Scheduler quartz = create();
      try {
        JobDetail job = JobBuilder.newJob(org.quartz.Job.class).storeDurably().build();
        quartz.setJobFactory((bundle, owner) -> context -> takeAndSchedule(look, quartz, job));
        quartz.addJob(job, false);
        quartz.triggerJob(job.getKey());
        quartz.start();
        finished.get();
      } finally {
        quartz.shutdown();
      }
    } catch (org.quartz.SchedulerException e) {
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  private static org.quartz.Scheduler create() throws org.quartz.SchedulerException {
    var threads = new SimpleThreadPool(1, Thread.NORM_PRIORITY);
    threads.setMakeThreadsDaemons(true);
    String name = UUID.randomUUID().toString();
    DirectSchedulerFactory.getInstance().createScheduler(name, name, threads, new RAMJobStore());
    return DirectSchedulerFactory.getInstance().getScheduler(name);
  }

  private void takeAndSchedule(Look look, org.quartz.Scheduler quartz, JobDetail job) {
    try {
      long began = System.nanoTime();
      Finding finding = look.take();
      if (finding == Finding.FINISHED) {
        finished.complete(finding);
        return;
      }
      pauseMillis =
          finding == Finding.CHANGED
              ? Math.max(shortest.toMillis(), pauseMillis / 2)
              : Math.min(longest.toMillis(), pauseMillis * 3 / 2);
      // However large the campaign, looking takes a small part of the time.
      long tookMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
      int wait = (int) Math.max(pauseMillis, Math.min(longest.toMillis() * 10, tookMillis * 4));
      quartz.scheduleJob(
          TriggerBuilder.newTrigger()
              .forJob(job)
              .startAt(DateBuilder.futureDate(wait, DateBuilder.IntervalUnit.MILLISECOND))
              .build());
    } catch (IOException | org.quartz.SchedulerException | RuntimeException | Error e) {
      finished.completeExceptionally(e);
    }
  }
}
