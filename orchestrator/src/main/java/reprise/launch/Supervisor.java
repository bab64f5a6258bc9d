package reprise.launch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reprise.manifest.Intent;
import reprise.manifest.Launch;
import reprise.manifest.PlannedCell;
import reprise.scheduler.JobStatus;
import reprise.scheduler.SchedulerException;
import reprise.scheduler.Schedulers;
import reprise.store.CellProgress;
import reprise.store.Inventory;
import reprise.store.LaunchFolder;
import reprise.store.ResultsDirectory;

/** Waits for a campaign's jobs, and resubmits what they lost. It keeps nothing that matters. */
public final class Supervisor {
  private static final int MOST_FRUITLESS_LAUNCHES = 3;
  private static final Duration BETWEEN_COUNTS = Duration.ofMillis(900);

  private final ResultsDirectory directory;
  private final Dispatcher dispatcher;
  private final Observer observer;
  private final Set<String> said = new HashSet<>();
  private long fewestPending = Long.MAX_VALUE;
  private int fruitless;
  private @Nullable Inventory lastInventory;
  private String lastSeen = "";
  private String counted = "";
  private long nextCount = System.nanoTime();

  public Supervisor(ResultsDirectory directory, Dispatcher dispatcher, Observer observer) {
    this.directory = directory;
    this.dispatcher = dispatcher;
    this.observer = observer;
  }

  /** Returns what there is once no job is alive and no further launch would help. */
  public Inventory supervise() throws IOException {
    boolean isLocal =
        directory.latestLaunch().orElseThrow().launch().scheduler().equals(Schedulers.LOCAL);
    Poller poller =
        isLocal
            ? new Poller(Duration.ofMillis(100), Duration.ofMillis(300))
            : new Poller(Duration.ofSeconds(1), Duration.ofMinutes(1));
    poller.repeat(this::look);
    return requireNonNull(lastInventory);
  }

  private Poller.Finding look() throws IOException {
    LaunchFolder latest = Dispatcher.settledLatestLaunch(directory).orElseThrow();
    JobSurvey survey = JobSurvey.take(directory);
    SchedulerException outage = survey.unanswered().get(latest.launch().scheduler());
    if (outage != null && outage.kind() == SchedulerException.Kind.REFUSED) {
      throw outage;
    }
    if (directory.latestLaunch().orElseThrow().number() > latest.number()) {
      return Poller.Finding.CHANGED;
    }
    if (outage == null && survey.alive().isEmpty()) {
      return afterLaunch(latest, survey);
    }
    if (outage != null) {
      sayOnce(outage.getMessage() + "\nStill waiting; the jobs are not affected.");
    }
    survey.alive().stream()
        .filter(element -> element.status().state() == JobStatus.State.STUCK)
        .forEach(
            element ->
                sayOnce(
                    "Job "
                        + element.status().id()
                        + " cannot start as it is ("
                        + element.status().detail()
                        + "). Cancel it, mend the site file, and resume."));
    String seen =
        showProgress(latest.intent(), survey)
            + survey.alive().stream().map(element -> element.status().state()).toList();
    boolean changed = !seen.equals(lastSeen);
    lastSeen = seen;
    return changed ? Poller.Finding.CHANGED : Poller.Finding.UNCHANGED;
  }

  /** Counting takes processor time from local runs, so it is done only now and then. */
  private String showProgress(Intent intent, JobSurvey survey) throws IOException {
    boolean onlyAnalysisIsLeft =
        !survey.alive().isEmpty()
            && survey.alive().stream().allMatch(element -> element.job().analyses());
    if (System.nanoTime() - nextCount < 0 && !onlyAnalysisIsLeft) {
      return counted;
    }
    nextCount = System.nanoTime() + BETWEEN_COUNTS.toNanos();
    long total = 0;
    long pending = 0;
    for (PlannedCell cell : intent.cells()) {
      total += cell.runs();
      pending += CellProgress.read(directory, intent, cell).pending().cardinality();
    }
    if (fewestPending == Long.MAX_VALUE) {
      fewestPending = pending;
    }
    observer.progress("trace", total - pending, total);
    if (onlyAnalysisIsLeft) {
      observer.progress("graph, kernel, plot", 0, 0);
    }
    counted = String.valueOf(pending);
    return counted;
  }

  private Poller.Finding afterLaunch(LaunchFolder latest, JobSurvey survey) throws IOException {
    Aftermath aftermath = Aftermath.of(latest, survey);
    Inventory inventory = Inventory.read(directory, latest.intent());
    lastInventory = inventory;
    boolean isNew =
        latest.launch().submitter().equals(Launch.Submitter.current()) || !lastSeen.isEmpty();
    boolean isComplete = inventory.isSettled();
    if (isNew || !isComplete) {
      aftermath.messages().forEach(this::sayOnce);
    }
    if (isComplete) {
      return Poller.Finding.FINISHED;
    }
    if (latest.has(LaunchFolder.Flag.CANCELLED)) {
      observer.notice("The campaign was cancelled.");
      return Poller.Finding.FINISHED;
    }
    fruitless = inventory.pendingRuns() < fewestPending ? 0 : fruitless + 1;
    fewestPending = Math.min(fewestPending, inventory.pendingRuns());
    if (aftermath.isBlocked() && inventory.pendingRuns() == 0) {
      return Poller.Finding.FINISHED;
    }
    if (fruitless >= (aftermath.isBlocked() ? 1 : MOST_FRUITLESS_LAUNCHES)) {
      Aftermath.lastWords(latest).ifPresent(observer::notice);
      observer.notice(
          "Giving up, since "
              + (fruitless == 1 ? "the last launch" : "the last " + fruitless + " launches")
              + " got no further.");
      return Poller.Finding.FINISHED;
    }
    if (!aftermath.allowance().equals(latest.intent().allowance())) {
      observer.notice("Where the site file gives that limit, it is doubled.");
    }
    try {
      dispatcher.resume(latest.intent().with(aftermath.allowance()));
    } catch (SchedulerException e) {
      if (e.kind() == SchedulerException.Kind.REFUSED) {
        throw e;
      }
      // A later look submits what a full or silent scheduler did not take.
      observer.notice(String.valueOf(e.getMessage()));
    }
    return Poller.Finding.CHANGED;
  }

  private void sayOnce(String message) {
    if (said.add(message)) {
      observer.notice(message);
    }
  }
}
