package reprise.runner;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import reprise.directory.Claims;
import reprise.directory.JobEnd;
import reprise.files.BadInputException;
import reprise.files.FileErrors;
import reprise.manifest.Launch;
import reprise.scheduler.Schedulers;
import reprise.seal.Sealer;

/**
 * Supervises one job, in three phases.
 *
 * <ol>
 *   <li>Its lanes make the job's own runs, and then those that other jobs have not begun.
 *   <li>It withdraws the jobs that have nothing left to do.
 *   <li>It has the cells diagnosed that are now complete, and makes their follow-up runs, in
 *       rounds. That saves a wait in the queue for each round.
 * </ol>
 *
 * <p>What it leaves undone is found by the analysis or by {@code resume}, so it may be killed at
 * any moment. Its end record tells a job that stopped by itself from one that was.
 */
final class Runner {
  /**
   * A round's diagnosis leaves the nodes idle. It may take this long, which is less than any wait
   * in a queue, or else a quarter of the time that the job has spent on its runs.
   */
  private static final Duration BRIEF_DIAGNOSIS = Duration.ofSeconds(30);

  private final TaskList tasks;
  private final Path root;
  private final String label;
  private final int index;
  private final String self;
  private final Workshop workshop;
  private final JobClock clock;
  private final Consumer<String> log;
  private final Claims claims;
  private final Agenda agenda;
  private final Set<String> messages = new LinkedHashSet<>();
  private JobEnd.Reason reason = JobEnd.Reason.DONE;
  private volatile boolean hasStopped;
  private volatile boolean isInterrupted;

  /** Element 0, as which a script runs outside an array, does the work of all of the job's. */
  Runner(
      TaskList tasks,
      Path root,
      String label,
      int index,
      Workshop workshop,
      JobClock clock,
      Consumer<String> log) {
    this.tasks = tasks;
    this.root = root;
    this.label = label;
    this.index = index;
    this.workshop = workshop;
    this.clock = clock;
    this.log = log;
    self = Claims.owner(label, index);
    claims = Claims.in(root.resolve(tasks.folder()));
    agenda = new Agenda(tasks, root, self, clock, log);
  }

  void interrupt() {
    isInterrupted = true;
    hasStopped = true;
    workshop.interrupt();
  }

  /** Returns what it has recorded as its end, which is nothing if it was interrupted. */
  Optional<JobEnd> run() throws IOException {
    try (workshop) {
      if (!tasks.sharesRuns() || claims.take(Claims.ofStart(self), self)) {
        work(workshop.openLanes());
      }
    } catch (IOException | BadInputException e) {
      stopFor(e);
    }
    JobEnd end = end();
    if (isInterrupted) {
      log.accept("interrupted");
      // A scheduler may forget a job as soon as it has ended, and with it the reason.
      if (!clock.isAtLimit()) {
        return Optional.empty();
      }
      end = new JobEnd(JobEnd.Reason.TIME, end.message());
    }
    end.write(JobEnd.fileIn(root.resolve(tasks.folder()), label, index));
    return Optional.of(end);
  }

  private void work(List<Attempt.Maker> lanes) throws IOException {
    List<TaskList.Element> others = new ArrayList<>();
    for (TaskList.Element element : tasks.elements()) {
      if (element.label().equals(label) && (index == 0 || element.index() == index)) {
        agenda.add(element.shares());
      } else if (tasks.sharesRuns()) {
        others.add(element);
      }
    }
    agenda.addThoseOf(others);
    empty(lanes);
    if (isInterrupted || !tasks.allotment().isAllocated() || tasks.replay() != null) {
      return;
    }
    Map<String, BitSet> pending = agenda.pendingRuns();
    if (tasks.sharesRuns()) {
      new Withdrawal(
              tasks,
              root,
              Schedulers.named(tasks.allotment().scheduler()),
              workshop.commands(),
              log)
          .withdrawNeedless(pending, self);
    }
    followUp(pending, lanes);
  }

  private void followUp(Map<String, BitSet> pending, List<Attempt.Maker> lanes) throws IOException {
    Duration ofRuns = clock.used().dividedBy(4);
    Duration brief = ofRuns.compareTo(BRIEF_DIAGNOSIS) > 0 ? ofRuns : BRIEF_DIAGNOSIS;
    List<String> claimed = new ArrayList<>();
    for (TaskList.Cell cell : tasks.cells()) {
      String fingerprint = cell.planned().fingerprint();
      // The claim is never released, so no job that ends later looks at the cell again.
      if (!hasStopped
          && cell.planned().mostFollowUps() > 0
          && pending.getOrDefault(fingerprint, new BitSet()).isEmpty()
          && claims.take(Claims.ofFollowUps(fingerprint), self)) {
        claimed.add(fingerprint);
      }
    }
    makeRounds(claimed, brief, lanes);
  }

  private void makeRounds(List<String> claimed, Duration brief, List<Attempt.Maker> lanes)
      throws IOException {
    Set<Launch.Share> tried = new HashSet<>();
    for (List<String> cells = claimed; !hasStopped; ) {
      cells = cells.stream().filter(cell -> !agenda.hasAbandoned(cell)).toList();
      Duration limit = clock.spareOf(brief);
      if (cells.isEmpty() || limit.toSeconds() < 1) {
        return;
      }
      Optional<List<Launch.Share>> wanted = workshop.diagnose(cells, limit);
      if (wanted.isEmpty()) {
        log.accept("The diagnosis is left to the analysis job.");
        return;
      }
      // What is asked for again could not be made.
      List<Launch.Share> round = wanted.get().stream().filter(tried::add).toList();
      agenda.add(round);
      empty(lanes);
      cells = round.stream().map(Launch.Share::cell).toList();
    }
  }

  /** Returns when the agenda has nothing more, and all lanes have finished. */
  private void empty(List<Attempt.Maker> lanes) throws IOException {
    List<Thread> others = new ArrayList<>();
    for (Attempt.Maker lane : lanes.subList(1, lanes.size())) {
      others.add(new Thread(() -> drive(lane, lanes.size())));
    }
    others.forEach(Thread::start);
    drive(lanes.get(0), lanes.size());
    try {
      for (Thread other : others) {
        other.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private void drive(Attempt.Maker lane, int lanes) {
    var maker =
        new RunMaker(lane, attempt -> clock.discount(attempt.suspension().dividedBy(lanes)), log);
    try {
      while (!hasStopped) {
        Optional<Order> next = agenda.next();
        if (next.isEmpty()) {
          return;
        }
        make(next.get(), maker);
      }
    } catch (IOException | RuntimeException e) {
      stopFor(e);
    }
  }

  private void make(Order order, RunMaker maker) throws IOException {
    Duration began = clock.used();
    try {
      Optional<Sealer.Objection> objection = maker.make(order);
      if (objection.isPresent()) {
        block(order, describe(objection.get()));
      }
    } catch (BadInputException e) {
      block(order, String.valueOf(e.getMessage()));
    } finally {
      agenda.release(order);
    }
    clock.noteRunSince(began);
  }

  private static String describe(Sealer.Objection objection) {
    return objection.remedy() != Sealer.Remedy.PLAN_AFRESH
        ? objection.reason()
        : objection.reason()
            + " has changed since the launch. 'reprise run' starts the cell afresh, and with"
            + " --accept-changes it keeps the finished runs.";
  }

  private void block(Order order, String why) {
    agenda.abandon(order.fingerprint());
    complain(new JobEnd(JobEnd.Reason.BLOCKED, order.cell().planned().id() + ": " + why));
  }

  /** Other lanes finish the runs that they have begun, unless the job itself is being ended. */
  private void stopFor(Exception cause) {
    hasStopped = true;
    if (cause instanceof InterruptedIOException || isInterrupted) {
      interrupt();
    } else if (cause instanceof JobStopped stopped) {
      complain(stopped.end());
    } else if (cause instanceof IOException || cause instanceof BadInputException) {
      complain(
          new JobEnd(
              JobEnd.Reason.BLOCKED,
              "A run could not be stored, and the disk may be full. "
                  + FileErrors.describe(cause)));
    } else {
      String place = cause.getStackTrace().length == 0 ? "" : " in " + cause.getStackTrace()[0];
      complain(new JobEnd(JobEnd.Reason.BLOCKED, "The runner has failed: " + cause + place));
    }
  }

  /** Each lane may meet the same obstacle. */
  private synchronized void complain(JobEnd end) {
    reason = end.reason();
    if (messages.add(end.message())) {
      log.accept(end.message());
    }
  }

  private synchronized JobEnd end() {
    return new JobEnd(reason, String.join("\n", messages));
  }
}
