package reprise.schedule;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Instant;
import java.util.Date;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.TriggerBuilder;
import org.quartz.impl.DirectSchedulerFactory;
import org.quartz.simpl.RAMJobStore;
import org.quartz.simpl.SimpleThreadPool;

/** Repeats a step through Quartz. Each step sets the time of the next, so that none overlap. */
final class Alarm {
  /** Returns when it is to be taken again, if ever. */
  @FunctionalInterface
  interface Action {
    Optional<Instant> take() throws IOException;
  }

  private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
  private final JobDetail job = JobBuilder.newJob(org.quartz.Job.class).storeDurably().build();
  private final org.quartz.Scheduler quartz;

  private Alarm() throws org.quartz.SchedulerException {
    var threads = new SimpleThreadPool(1, Thread.NORM_PRIORITY);
    threads.setMakeThreadsDaemons(true);
    String name = UUID.randomUUID().toString();
    DirectSchedulerFactory.getInstance().createScheduler(name, name, threads, new RAMJobStore());
    quartz = DirectSchedulerFactory.getInstance().getScheduler(name);
  }

  static void repeat(Instant first, Action action) throws IOException {
    try {
      new Alarm().run(first, action);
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

  private void run(Instant first, Action action)
      throws org.quartz.SchedulerException, InterruptedException, ExecutionException {
    try {
      quartz.setJobFactory((bundle, owner) -> context -> takeAndSchedule(action));
      quartz.addJob(job, false);
      schedule(first);
      quartz.start();
      finished.get();
    } finally {
      quartz.shutdown();
    }
  }

  private void takeAndSchedule(Action action) {
    try {
      Optional<Instant> next = action.take();
      if (next.isPresent()) {
        schedule(next.get());
      } else {
        finished.complete(true);
      }
    } catch (IOException | org.quartz.SchedulerException | RuntimeException | Error e) {
      finished.completeExceptionally(e);
    }
  }

  private void schedule(Instant time) throws org.quartz.SchedulerException {
    quartz.scheduleJob(TriggerBuilder.newTrigger().forJob(job).startAt(Date.from(time)).build());
  }
}
