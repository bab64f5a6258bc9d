package reprise.runner;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import reprise.directory.JobEnd;
import reprise.directory.RunRecord.Outcome;
import reprise.manifest.Launch;
import reprise.scheduler.Commands;
import reprise.seal.Sealer;

/** Makes attempts that end as a test says, and take only the time of a clock of its own. */
final class FakeWorkshop implements Workshop {
  /** How an attempt ends. */
  static final class Fate {
    Outcome outcome = Outcome.FINISHED;
    boolean hasStarted = true;
    boolean wasPreempted;
    Duration suspension = Duration.ZERO;
    JobEnd fault;
    Sealer.Objection objection;
  }

  interface Program {
    void run(Order order, Fate fate) throws IOException;
  }

  final AtomicLong nanos = new AtomicLong();
  final List<String> started = Collections.synchronizedList(new ArrayList<>());
  final Deque<Optional<List<Launch.Share>>> diagnoses = new ArrayDeque<>();
  final List<Duration> limitsOfDiagnoses = new ArrayList<>();
  Program program = (order, fate) -> {};
  Duration runTime = Duration.ofSeconds(1);
  Sealer.Objection change;
  int lanes = 1;
  int openAttempts;
  private volatile boolean isInterrupted;

  @Override
  public List<Attempt.Maker> openLanes() {
    return Collections.nCopies(
        lanes,
        new Attempt.Maker() {
          @Override
          public Optional<Sealer.Objection> check(Order order) {
            return Optional.ofNullable(change);
          }

          @Override
          public Attempt make(Order order) throws IOException {
            var fate = new Fate();
            started.add(order.name());
            program.run(order, fate);
            nanos.addAndGet(runTime.plus(fate.suspension).toNanos());
            if (isInterrupted) {
              throw new InterruptedIOException();
            }
            count(1);
            return new FakeAttempt(order, fate);
          }
        });
  }

  private synchronized void count(int change) {
    openAttempts += change;
  }

  private final class FakeAttempt implements Attempt {
    private final Order order;
    private final Fate fate;

    FakeAttempt(Order order, Fate fate) {
      this.order = order;
      this.fate = fate;
    }

    @Override
    public Outcome outcome() {
      return fate.outcome;
    }

    @Override
    public boolean hasStarted() {
      return fate.hasStarted;
    }

    @Override
    public Duration suspension() {
      return fate.suspension;
    }

    @Override
    public boolean wasPreempted() {
      return fate.wasPreempted;
    }

    @Override
    public Optional<JobEnd> faultOfSurroundings() {
      return Optional.ofNullable(fate.fault);
    }

    @Override
    public Optional<Sealer.Objection> seal() {
      return Optional.ofNullable(fate.objection);
    }

    @Override
    public boolean publish() throws IOException {
      Path target =
          fate.outcome == Outcome.FINISHED
              ? order.target()
              : order.folder().failedAttempt(order.run(), 1);
      Files.createDirectories(target);
      return true;
    }

    @Override
    public void close() {
      count(-1);
    }
  }

  @Override
  public Optional<List<Launch.Share>> diagnose(List<String> cells, Duration limit) {
    limitsOfDiagnoses.add(limit);
    return diagnoses.isEmpty() ? Optional.of(List.of()) : diagnoses.remove();
  }

  /** The fake scheduler runs none. */
  @Override
  public Commands commands() {
    return null;
  }

  @Override
  public void interrupt() {
    isInterrupted = true;
  }

  @Override
  public void close() {}
}
