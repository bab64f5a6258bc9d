package reprise.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reprise.campaign.CampaignReader;
import reprise.directory.Claims;
import reprise.directory.Inventory;
import reprise.directory.ResultsDirectory;
import reprise.directory.ShownReport;
import reprise.job.Tools;
import reprise.manifest.Intent;
import reprise.parallel.Parallel;
import reprise.plan.Plan;
import reprise.plan.Planner;
import reprise.scheduler.JobStatus;
import reprise.site.SiteReader;
import reprise.toolchain.Toolchains;

/**
 * What Reprise makes of jobs that are lost, killed, refused or submitted twice. Each run has a job
 * of its own.
 */
class RecoveryTest implements Observer {
  @TempDir Path folder;

  private final FakeCluster cluster = new FakeCluster();
  private final List<String> notices = Collections.synchronizedList(new ArrayList<>());
  private final Toolchains toolchains = new Toolchains(notice -> {});
  private ResultsDirectory directory;
  private Intent intent;
  private boolean sharesRuns;

  @Override
  public void notice(String message) {
    notices.add(message);
  }

  @Override
  public void progress(String stage, long done, long total) {}

  private Dispatcher dispatcher() throws IOException {
    return new Dispatcher(directory, new Tools(folder.resolve("site.yaml")), toolchains, this);
  }

  private void launch(int runs, String... siteLines) throws IOException {
    FakeScheduler.cluster = cluster;
    Path site =
        Files.writeString(
            folder.resolve("site.yaml"),
            "scheduler: fake\nlauncher: none\n"
                + (sharesRuns ? "" : "runs_per_job: 1\n")
                + String.join("\n", siteLines));
    Path campaign =
        Files.writeString(
            folder.resolve("c.yaml"),
            "experiments: [{name: study, command: 'true', tracing: off, runs: " + runs + "}]");
    directory = ResultsDirectory.intendedFor(ResultsDirectory.Kind.CAMPAIGN, folder.resolve("out"));
    Plan plan =
        Planner.plan(
            CampaignReader.read(campaign, List.of()),
            SiteReader.find(site),
            directory,
            toolchains,
            Planner.Reuse.IF_UNCHANGED);
    directory = directory.create();
    plan.install(directory);
    intent = plan.intent();
    dispatcher().start(intent);
  }

  private Inventory watch() throws IOException {
    cluster.worksWhenAsked = true;
    return new Supervisor(directory, intent, dispatcher(), this).supervise();
  }

  private Status status() throws IOException {
    return Status.read(directory);
  }

  private void assertEachRanOnce(int runs) throws IOException {
    cluster.runAll();
    List<String> finished = new ArrayList<>();
    try (Stream<Path> files = Files.walk(directory.resolve("jobs"))) {
      for (Path log : files.filter(file -> file.toString().endsWith(".log")).toList()) {
        Pattern.compile("run-([0-9]+) finished")
            .matcher(Files.readString(log))
            .results()
            .forEach(run -> finished.add(run.group(1)));
      }
    }
    assertThat(finished).hasSize(runs).doesNotHaveDuplicates();
    assertThat(new ShownReport(directory).results().cells().get(0).runs()).isEqualTo(runs);
    assertThat(status().state()).isEqualTo(Status.State.DONE);
  }

  @Test
  void theFirstJobToStartMakesAllRunsAndLeavesOnlyTheAnalysis() throws Exception {
    sharesRuns = true;
    launch(20);

    cluster.runNext();

    assertThat(JobSurvey.take(directory).jobsAlive()).isOne();
    assertEachRanOnce(20);
  }

  @Test
  void aResumeLeavesARunToTheLiveJobThatHasTakenItFromAnEndedOne() throws Exception {
    sharesRuns = true;
    launch(2);
    Claims.in(directory.launch(1).path())
        .take(Claims.ofRun(intent.cells().get(0).fingerprint(), 1), Claims.owner("trace-1", 2));
    cluster.killNext(JobStatus.State.ENDED);

    dispatcher().resume(intent);

    assertThat(notices).contains("All that is missing is already queued or running.");
    assertEachRanOnce(2);
  }

  @Test
  void aResumeWhileJobsAreQueuedLeavesTheirRunsToThem() throws Exception {
    launch(3);
    cluster.runNext();
    dispatcher().resume(intent);
    assertThat(notices).contains("All that is missing is already queued or running.");

    launch(4);

    assertThat(notices).anyMatch(notice -> notice.startsWith("Launch 2: 1 run"));
    assertEachRanOnce(4);
  }

  @Test
  void cancelKeepsWhatFinishedAndTwoResumesAtOnceRunNothingTwice() throws Exception {
    launch(3);
    cluster.runNext();
    assertThat(Cancellation.cancel(directory)).isEqualTo(3);
    assertThat(status().problems()).contains("The campaign was cancelled.");

    Parallel.map(List.of(1, 2), unused -> dispatcher().resume(intent));

    assertEachRanOnce(3);
  }

  @Test
  void aLostJobLeavesAPartialReport() throws Exception {
    launch(3);
    cluster.killNext(JobStatus.State.ENDED);
    cluster.runAll();
    assertThat(new ShownReport(directory).page()).content().contains("2 of 3 runs finished.");
    assertThat(status().state()).isEqualTo(Status.State.INCOMPLETE);

    dispatcher().resume(intent);

    assertEachRanOnce(3);
  }

  @Test
  void jobsThatTheSchedulerHasForgottenAreNotWaitedFor() throws Exception {
    launch(3);
    cluster.runNext();
    cluster.entries.clear();
    assertThat(status().state()).isEqualTo(Status.State.INCOMPLETE);

    dispatcher().resume(intent);

    assertEachRanOnce(3);
  }

  @Test
  void aWatcherDoublesTheLimitsThatJobsWereKilledAt() throws Exception {
    launch(3, "time_limit: 1m", "memory: 1GiB");
    cluster.killNext(JobStatus.State.OUT_OF_TIME);
    cluster.killNext(JobStatus.State.OUT_OF_MEMORY);

    watch();

    assertThat(notices)
        .contains("A job was killed at its time limit.", "A job was killed at its memory limit.");
    assertThat(cluster.submitted.get(2).queueing().timeLimitSeconds()).isEqualTo(120);
    assertThat(cluster.submitted.get(2).resources().memoryMebibytes()).isEqualTo(2048);
    assertEachRanOnce(3);
  }

  @Test
  void aJobNearItsLimitStartsNoNewRun() throws Exception {
    // The set-up seems to have taken nearly all of the job's time.
    cluster.timeOfSetUp = Duration.ofSeconds(597);
    launch(2, "max_jobs: 2", "time_limit: 10m");

    watch();

    assertThat(String.join("\n", notices))
        .contains("stopped before its time limit", "Launch 2: 1 run");
    assertEachRanOnce(2);
  }

  @Test
  void anOutageDelaysASubmissionAndLeavesStatusHonest() throws Exception {
    cluster.requestsToIgnore = 1;
    launch(2);
    assertThat(notices).anyMatch(notice -> notice.contains("Trying again"));
    cluster.runNext();

    cluster.requestsToIgnore = 2;
    assertThat(status().state()).isEqualTo(Status.State.UNKNOWN);
    watch();

    assertThat(notices).anyMatch(notice -> notice.contains("Still waiting"));
    assertThat(cluster.submitted).hasSize(2);
    assertEachRanOnce(2);
  }

  @Test
  void aLaunchThatWasOnlyPartlySubmittedIsResumed() throws Exception {
    cluster.repliesToLose = 1;
    assertThatThrownBy(() -> launch(2, "retries: 0")).hasMessage("The reply was lost.");

    dispatcher().resume(intent);

    assertThat(notices).anyMatch(notice -> notice.startsWith("Launch 2: no run to trace"));
    assertEachRanOnce(2);
  }

  @Test
  void aSubmissionWhoseReplyWasLostIsFoundAndNotRepeated() throws Exception {
    cluster.repliesToLose = 1;

    launch(2);

    assertThat(cluster.submitted).hasSize(2);
    assertEachRanOnce(2);
  }

  @Test
  void aFullQueueGetsFewerJobs() throws Exception {
    cluster.mostElements = 3;

    launch(6);

    assertThat(notices).anyMatch(notice -> notice.contains("6 runs in 3 fake jobs"));
    assertEachRanOnce(6);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 7})
  void aQueueForOneJobGetsTheRunsAndTheAnalysisInOne(int runs) throws Exception {
    cluster.mostAlive = 1;

    launch(runs);
    dispatcher().resume(intent);

    assertThat(notices).contains("All that is missing is already queued or running.");
    assertThat(cluster.submitted).hasSize(1);
    assertThat(status().plot()).isEqualTo(Status.Step.QUEUED);
    assertThat(Cancellation.cancel(directory)).isEqualTo(1);
  }

  @Test
  void aWatcherSubmitsTheAnalysisForWhichTheQueueHadNoRoom() throws Exception {
    cluster.mostAlive = 1;
    assertThatThrownBy(() -> launch(1, "retries: 0")).hasMessage("The queue takes no more jobs.");

    watch();

    assertEachRanOnce(1);
  }

  @ParameterizedTest
  @CsvSource({"'', 1", "ranks_per_node: 2, 2", "ranks_per_node: 64, 4"})
  void theAnalysisAsksOnlyForCpusThatANodeIsKnownToHave(String siteLine, int cpus)
      throws Exception {
    launch(2, siteLine);

    assertThat(cluster.submitted.get(1).resources().cpusPerRank()).isEqualTo(cpus);
  }

  @Test
  void aRefusedAnalysisStaysInTheStatusAndIsResumedBehindTheRuns() throws Exception {
    cluster.cpusOfNode = 2;
    assertThatThrownBy(() -> launch(2, "analysis: {cpus: 4}")).hasMessage("No node is that large.");
    assertThat(status().problems()).contains("No node is that large.");

    cluster.cpusOfNode = 4;
    dispatcher().resume(intent);

    assertThat(status().problems()).isEmpty();
    assertEachRanOnce(2);
  }

  @Test
  void aWatcherWaitsForRoomInAQueueThatOtherJobsFill() throws Exception {
    cluster.submissionsWithoutRoom = 6;
    assertThatThrownBy(() -> launch(1, "retries: 0")).hasMessage("The queue takes no more jobs.");

    watch();

    assertEachRanOnce(1);
  }

  @Test
  void aWatcherGivesUpOnAQueueThatNeverHasRoom() throws Exception {
    cluster.mostAlive = 0;
    assertThatThrownBy(() -> launch(1, "retries: 0")).hasMessage("The queue takes no more jobs.");

    assertThat(watch().pendingRuns()).isEqualTo(1);

    assertThat(notices).contains("Giving up, since the queue has had no room for a long time.");
  }

  @Test
  void aWatcherGivesUpOnJobsThatGetNowhere() throws Exception {
    cluster.traceJobsVanish = true;
    launch(1);

    assertThat(watch().pendingRuns()).isEqualTo(1);

    assertThat(notices).contains("Giving up, since the last 3 launches got no further.");
  }
}
