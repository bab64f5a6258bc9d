package reprise.runner;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reprise.files.TextFiles;
import reprise.manifest.Launch;
import reprise.process.Processes;
import reprise.process.SchedulerCommands;
import reprise.process.ThisHost;
import reprise.scheduler.Commands;
import reprise.seal.FileDigests;
import reprise.seal.Sealer;

/** The machine on which the runner really works, with what all its lanes share. */
final class Node implements Workshop {
  /** Offsets from UTC change only on the hour, or on the half. */
  private static final long MICROS_OF_AN_OFFSET = Duration.ofMinutes(30).toNanos() / 1000;

  final Job job;
  final Allocation allocation;
  final String cpu = ThisHost.field("/proc/cpuinfo", "model name|cpu|cpu part");
  private final List<Lane> lanes = new ArrayList<>();
  private final Map<String, CellSession> cells = new HashMap<>();
  private final Map<String, ZoneOffset> zones = new HashMap<>();
  private Map<String, String> environment = Map.of();
  private @Nullable FileDigests digests;
  private volatile boolean isInterrupted;

  Node(Job job, Allocation allocation) {
    this.job = job;
    this.allocation = allocation;
  }

  @Override
  public synchronized List<Attempt.Maker> openLanes() throws IOException {
    requireNoInterruption();
    List<List<String>> shares = Lane.shareProcessors(job.tasks().allotment().lanes());
    environment = allocation.environmentOfRuns(job.root(), job.stem(), shares.size() > 1);
    // The cells of a job have the same modules, and so the same compiler.
    String program = job.tasks().cells().get(0).planned().recipe().keeper();
    List<Attempt.Maker> makers = new ArrayList<>();
    for (List<String> processors : shares) {
      Keeper keeper =
          program.isEmpty()
              ? new ShellKeeper(job.root(), environment, processors)
              : new CompiledKeeper(
                  job.root().resolve(program), job.root(), environment, processors);
      var lane = new Lane(keeper, processors, shares.size());
      lanes.add(lane);
      makers.add(makerIn(lane));
    }
    return makers;
  }

  private Attempt.Maker makerIn(Lane lane) {
    var memory = new MemoryKills();
    return new Attempt.Maker() {
      @Override
      public Optional<Sealer.Objection> check(Order order) throws IOException {
        return sessionOf(order).check();
      }

      @Override
      public Attempt make(Order order) throws IOException {
        requireNoInterruption();
        return FolderAttempt.make(sessionOf(order), order, lane, memory);
      }
    };
  }

  private synchronized CellSession sessionOf(Order order) throws IOException {
    CellSession session = cells.get(order.fingerprint());
    if (session == null) {
      digests = digests == null ? new FileDigests(job.root()) : digests;
      // Cells come one after another, and each holds its record of reads in memory.
      if (cells.size() > lanes.size()) {
        cells.clear();
      }
      session = new CellSession(this, order.cell(), order.folder(), digests);
      cells.put(order.fingerprint(), session);
    }
    return session;
  }

  /** What runs inherit. */
  Map<String, String> environment() {
    return environment;
  }

  /** A signal that has ended the job may have reached its ranks and helpers first. */
  void requireNoInterruption() throws InterruptedIOException {
    if (isInterrupted) {
      throw new InterruptedIOException();
    }
  }

  /** As the C library has it, whose TZ has forms that Java does not know. */
  synchronized ZoneOffset zoneAt(long micros, @Nullable String ownZone) throws IOException {
    String key = micros / MICROS_OF_AN_OFFSET + " " + ownZone;
    ZoneOffset zone = zones.get(key);
    if (zone == null) {
      var date =
          Commands.Request.of(
              List.of("date", "+%z"),
              variables -> variables.compute("TZ", (name, own) -> ownZone == null ? own : ownZone));
      String offset = Processes.run(date, Path.of("/"), Duration.ofMinutes(1)).out().strip();
      zone = offset.isEmpty() ? ZoneOffset.UTC : ZoneOffset.of(offset);
      zones.put(key, zone);
    }
    return zone;
  }

  @Override
  public Optional<List<Launch.Share>> diagnose(List<String> fingerprints, Duration limit)
      throws IOException {
    List<String> words = new ArrayList<>(job.tasks().allotment().onComputeNode());
    words.addAll(TaskCall.forAnalysis(job));
    words.add("--launch=" + job.tasks().launch());
    fingerprints.forEach(cell -> words.add("--diagnose=" + cell));
    Path answer = Path.of(job.stem() + ".wanted");
    var streams =
        new Keeper.Streams(Keeper.NOTHING, answer, Path.of(job.stem() + ".diagnosis.log"));
    Keeper.Command command =
        Keeper.Command.of(words, TaskCall.VARIABLES, job.root(), streams).within(limit.toMillis());
    try {
      if (lanes.get(0).keeper().run(command, null).code() != 0) {
        return Optional.empty();
      }
      return Optional.of(TaskCall.sharesIn(TextFiles.read(answer)));
    } finally {
      Files.deleteIfExists(answer);
    }
  }

  @Override
  public Commands commands() {
    return new SchedulerCommands(Duration.ofMillis(job.tasks().allotment().commandTimeoutMillis()));
  }

  @Override
  public void interrupt() {
    isInterrupted = true;
    openedLanes().forEach(lane -> lane.keeper().dismiss());
  }

  @Override
  public void close() {
    openedLanes().forEach(lane -> lane.keeper().close());
  }

  private synchronized List<Lane> openedLanes() {
    return List.copyOf(lanes);
  }
}
