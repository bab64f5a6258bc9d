package reprise.launch;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import reprise.job.JobSet;
import reprise.job.JobWriter;
import reprise.job.Tools;
import reprise.manifest.Intent;
import reprise.manifest.Launch;
import reprise.manifest.MpiVariables;
import reprise.process.Processes;
import reprise.process.SchedulerCommands;
import reprise.report.Numbers;
import reprise.scheduler.SchedulerException;
import reprise.scheduler.Schedulers;
import reprise.site.Site;
import reprise.store.CellInventory;
import reprise.store.Inventory;
import reprise.store.LaunchFolder;
import reprise.store.ResultsDirectory;
import reprise.toolchain.Toolchains;

/**
 * Submits what an intent still lacks and no live job is doing. Run, resume and watch all end here.
 */
public final class Dispatcher {
  private static final Duration LOOK_AGAIN = Duration.ofMillis(200);

  private final ResultsDirectory directory;
  private final Tools tools;
  private final Toolchains toolchains;
  private final Observer observer;

  public Dispatcher(
      ResultsDirectory directory, Tools tools, Toolchains toolchains, Observer observer) {
    this.directory = directory;
    this.tools = tools;
    this.toolchains = toolchains;
    this.observer = observer;
  }

  /** The jobs that a launch would submit now if no others were alive. Nothing is written. */
  public JobSet preview(Inventory inventory) throws IOException {
    int number = directory.latestLaunch().map(LaunchFolder::number).orElse(0) + 1;
    return new JobWriter(inventory.intent(), directory.root(), number, tools, toolchains)
        .write(unclaimedRuns(inventory, List.of()), inventory.intent().site().limits().maxJobs());
  }

  /** Refuses what the scheduler or a launcher cannot take. Nothing is written. */
  public void check(Intent intent) throws IOException {
    Map<String, BitSet> firstRuns = new HashMap<>();
    intent
        .cells()
        .forEach(cell -> firstRuns.put(cell.fingerprint(), BitSet.valueOf(new long[] {0b10})));
    new JobWriter(intent, directory.root(), 1, tools, toolchains)
        .write(firstRuns, intent.cells().size() + 1);
  }

  /** Makes the intent the directory's latest. Returns what there is, if nothing was left to do. */
  public Optional<Inventory> start(Intent intent) throws IOException {
    return dispatch(intent, true);
  }

  /** Goes on with a launched intent, unless somebody has launched another meanwhile. */
  public Optional<Inventory> resume(Intent intent) throws IOException {
    return dispatch(intent, false);
  }

  private Optional<Inventory> dispatch(Intent intent, boolean supersedes) throws IOException {
    Site site = intent.site();
    var scheduler =
        new PatientScheduler(
            Schedulers.named(site.scheduler()),
            new SchedulerCommands(Duration.ofMillis(site.limits().commandTimeoutMillis())),
            site.limits().retries(),
            observer);
    var attempt = new Attempt(intent, scheduler, site.limits().maxJobs());
    int refusals = 0;
    while (true) {
      try {
        Optional<LaunchFolder> latest = settledLatestLaunch(directory);
        if (!supersedes && !latest.orElseThrow().intent().hasGoalOf(intent)) {
          observer.notice("A changed campaign was launched meanwhile, and takes over.");
          return Optional.empty();
        }
        if (attempt.launchAfter(latest)) {
          return attempt.settled;
        }
      } catch (SchedulerException e) {
        if (e.kind() != SchedulerException.Kind.FULL) {
          throw e;
        }
        // An array is refused whole, so a smaller one may be taken.
        if (attempt.refusedElements > 1) {
          observer.notice(e.getMessage() + "\nPacking the runs into fewer jobs.");
          attempt = new Attempt(intent, scheduler, attempt.refusedElements / 2 + 1);
        } else {
          scheduler.pauseOrGiveUp(refusals++, e);
        }
      }
    }
  }

  private static Map<String, BitSet> unclaimedRuns(
      Inventory inventory, List<JobSurvey.Element> alive) {
    Map<String, BitSet> runs = new HashMap<>();
    inventory
        .cells()
        .forEach(cell -> runs.put(cell.cell().fingerprint(), cell.progress().pending()));
    for (JobSurvey.Element element : alive) {
      element
          .shares()
          .forEach(
              share ->
                  runs.getOrDefault(share.cell(), new BitSet())
                      .clear(share.first(), share.last() + 1));
    }
    return runs;
  }

  /** Waits for another Reprise of this host that is still submitting, whose jobs must be seen. */
  static Optional<LaunchFolder> settledLatestLaunch(ResultsDirectory directory) throws IOException {
    while (true) {
      Optional<LaunchFolder> latest = directory.latestLaunch();
      if (latest.isEmpty()
          || latest.get().has(LaunchFolder.Flag.SUBMITTED)
          || !latest.get().launch().submitter().runsBeside(Launch.Submitter.current())) {
        return latest;
      }
      Processes.sleep(LOOK_AGAIN);
    }
  }

  private final class Attempt {
    private final Intent intent;
    private final PatientScheduler scheduler;
    private final int maxJobs;
    private int refusedElements;
    private Optional<Inventory> settled = Optional.empty();

    Attempt(Intent intent, PatientScheduler scheduler, int maxJobs) {
      this.intent = intent;
      this.scheduler = scheduler;
      this.maxJobs = maxJobs;
    }

    /** Returns false if another launch came in between, so that all must be looked at again. */
    boolean launchAfter(Optional<LaunchFolder> latest) throws IOException {
      int number = latest.map(LaunchFolder::number).orElse(0) + 1;
      // Jobs are asked for before runs are listed, so a run that finishes in between is in one or
      // both.
      List<JobSurvey.Element> alive =
          scheduler.survey(directory).alive().stream()
              .filter(element -> element.launch().scheduler().equals(intent.site().scheduler()))
              .toList();
      List<JobSurvey.Element> working =
          alive.stream()
              .filter(
                  element ->
                      element.launch().directory().equals(directory.root().toString())
                          && !element.folder().has(LaunchFolder.Flag.CANCELLED))
              .toList();
      Inventory inventory = Inventory.read(directory, intent);
      for (CellInventory cell : inventory.cells()) {
        cell.damage()
            .forEach(damage -> observer.notice(damage.message() + ". The run is traced again."));
        cell.setDamageAside();
      }

      Map<String, BitSet> runs = unclaimedRuns(inventory, working);
      if (runs.values().stream().allMatch(BitSet::isEmpty)
          && latest.isPresent()
          && latest.get().intent().equals(intent)) {
        boolean analysisIsComing =
            working.stream()
                .anyMatch(
                    element ->
                        element.job().analyses()
                            && !element.job().sharesKernels()
                            && element.launch().number() == number - 1);
        if (analysisIsComing || inventory.isSettled()) {
          settled = alive.isEmpty() ? Optional.of(inventory) : Optional.empty();
          directory.show(intent);
          observer.notice(
              analysisIsComing
                  ? "All that is missing is already queued or running."
                  : "Nothing is left to do.");
          return true;
        }
      }

      JobSet jobs =
          new JobWriter(intent, directory.root(), number, tools, toolchains).write(runs, maxJobs);
      tools.install(directory);
      Site site = intent.site();
      var record =
          new Launch(
              Launch.FORMAT,
              number,
              Instant.now().toString(),
              Tools.version(),
              site.scheduler(),
              site.limits().commandTimeoutMillis(),
              directory.root().toString(),
              tools.folder(),
              Launch.Submitter.current(),
              MpiVariables.in(toolchains.environment(site.software()).variables()),
              jobs.entries().stream().map(JobSet.Entry::job).toList());
      LaunchFolder folder = directory.launch(number);
      if (!folder.claim(record, intent, jobs.files())) {
        return false;
      }
      try {
        directory.show(intent);
        jobs.warnings().forEach(observer::notice);
        submit(jobs, folder, alive);
      } finally {
        folder.raise(LaunchFolder.Flag.SUBMITTED);
      }
      long count =
          record.jobs().stream()
              .flatMap(job -> job.elements().stream())
              .flatMap(List::stream)
              .mapToLong(share -> share.last() - share.first() + 1)
              .sum();
      String where =
          site.scheduler().equals(Schedulers.LOCAL)
              ? " on this machine"
              : " in " + Numbers.counted(jobs.traceElements(), site.scheduler() + " job");
      observer.notice(
          "Launch "
              + number
              + ": "
              + (count == 0
                  ? "no run to trace, only"
                  : Numbers.counted(count, "run") + where + ", then")
              + " the analysis.");
      return true;
    }

    /** Dependencies give order only. Local jobs all take turns, since timing is being measured. */
    private void submit(JobSet jobs, LaunchFolder folder, List<JobSurvey.Element> alive)
        throws IOException {
      boolean takesTurns = intent.site().scheduler().equals(Schedulers.LOCAL);
      Set<String> earlier = new LinkedHashSet<>();
      alive.stream()
          .filter(element -> takesTurns || !element.job().analyses())
          .forEach(element -> earlier.add(element.status().id()));
      refusedElements = jobs.traceElements();
      List<String> kernelParts = new ArrayList<>();
      for (JobSet.Entry entry : jobs.entries()) {
        if (!entry.job().sharesKernels()) {
          earlier.addAll(kernelParts);
        }
        String id =
            scheduler.submit(
                entry.request(),
                folder.path().resolve(entry.script()),
                takesTurns || entry.job().analyses() ? List.copyOf(earlier) : List.of());
        folder.recordId(entry.job(), id);
        (entry.job().sharesKernels() ? kernelParts : earlier).add(id);
        refusedElements -= entry.job().elements().size();
      }
    }
  }
}
