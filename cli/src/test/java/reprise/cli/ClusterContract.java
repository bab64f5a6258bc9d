package reprise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** What holds under a scheduler that can be asked, go down, refuse and forget. */
abstract class ClusterContract extends SchedulerContract {
  /** Ends a job as its owner would, behind Reprise's back. */
  abstract void cancelNatively(String id) throws Exception;

  abstract void runOutOfTime(String id) throws Exception;

  abstract void goDown() throws Exception;

  abstract void comeBack() throws Exception;

  /** Makes the next submission create its job without saying so, until the returned step is run. */
  abstract Callable<?> loseNextReply() throws Exception;

  abstract void limit(int arrayIndex, int jobs) throws Exception;

  abstract void forgetAllJobs() throws Exception;

  /**
   * The name of each job or array that the scheduler knows, once for each time it was submitted.
   */
  abstract List<String> jobNames() throws Exception;

  abstract String timeLimitDirective(int minutes);

  private String idOf(Study study, String label) throws IOException {
    return Files.readString(study.path("jobs/0001/" + label + ".id")).strip();
  }

  private Study midwayWithoutDriver() throws Exception {
    var driver = new AtomicReference<Workspace.Started>();
    Study study = midway(driver::set);
    driver.get().process().destroyForcibly().waitFor();
    return study;
  }

  @Test
  void theReportAppearsWithNoDriverAliveWhateverBecomesOfItsFiles() throws Exception {
    var study = new Study(workspace, 3);
    workspace.jar = Files.copy(Workspace.JAR, workspace.root.resolve("driver.jar"));
    study.tell("hold", 1);

    assertThat(study.run(0).out()).startsWith("Submitted.");
    assertThat(workspace.processes())
        .noneMatch(process -> Workspace.procFile(process, "cmdline").contains(".jar"));
    Files.writeString(workspace.jar, "rebuilt");
    workspace.write("study.yaml", "edited: [");
    workspace.jar = Workspace.JAR;
    study.release("hold", 1);
    Workspace.await("the report is there", () -> Files.exists(study.path("report.html")));

    study.assertEachRanOnce(3);
  }

  @Test
  void aLoginHostAsksForAChoice() throws Exception {
    var study = new Study(workspace, 2);
    Files.delete(workspace.root.resolve("config/reprise/site.yaml"));

    assertThat(study.run(2).err()).contains("--scheduler " + scheduler(), "--scheduler local");
    assertThat(study.path("")).doesNotExist();
  }

  @Test
  void whatTheSchedulerCannotTakeIsRefusedByName() throws Exception {
    var study = new Study(workspace, 2);
    study.directory = "two\nlines";
    assertThat(study.run(2).err())
        .contains("cannot take a line break in the path of the results directory");
    assertThat(study.path("")).doesNotExist();

    study.directory = "out";
    site("queue: nosuch");
    assertThat(study.run(2).err()).contains("refused", "nosuch");
    site("queue: batch");
    study.resume(0);
    study.assertEachRanOnce(2);
  }

  @Test
  void aJobCancelledBehindItsBackLeavesAPartialReportAndResumesElsewhere() throws Exception {
    Study study = midwayWithoutDriver();

    cancelNatively(idOf(study, "trace-1"));
    Workspace.await("the partial report is there", () -> Files.exists(study.path("report.html")));
    awaitNoProcess();
    assertThat(study.path("report.html")).content().contains("2 of 4 runs finished.");
    assertThat(workspace.reprise(1, "status", "out").out())
        .contains("incomplete", "2/4 done, 2 missing");

    study.release("hold", 3);
    Files.move(study.path(""), workspace.root.resolve("moved"));
    study.directory = "moved";
    assertThat(study.resume(0, "--scheduler", "local").err()).contains("2 runs on this machine");
    study.assertComplete(4);
  }

  @Test
  void aWatcherGivesMoreTimeAfterAJobIsKilledAtItsLimit() throws Exception {
    site("time_limit: 1m");
    Study study = midwayWithoutDriver();
    Workspace.Started watcher = workspace.startReprise("watch", "out");

    runOutOfTime(idOf(study, "trace-1"));
    Workspace.await("the rest is resubmitted", () -> Files.exists(study.path("jobs/0002")));
    study.release("hold", 3);

    assertThat(watcher.finish().expect(0).err()).contains("killed at its time limit");
    assertThat(study.path("jobs/0002/trace-1.sh")).content().contains(timeLimitDirective(2));
    study.assertComplete(4);
  }

  @Test
  void aJobNearItsLimitStartsNoNewRun() throws Exception {
    // The set-up seems to have taken nearly all of the job's time.
    site("time_limit: 10m", "setup: SECONDS=597");
    var study = new Study(workspace, 2);

    assertThat(study.run(0, "--wait").err())
        .contains("stopped before its time limit", "Launch 2: 1 run");
    study.assertEachRanOnce(2);
  }

  @Test
  void anOutageDelaysASubmissionAndLeavesStatusHonest() throws Exception {
    site("retries: 20");
    var study = new Study(workspace, 2);
    study.tell("hold", 2);
    goDown();
    Workspace.Started driver = study.start();
    Workspace.await("the submission has failed", () -> driver.errSoFar().contains("Trying again"));
    comeBack();
    driver.finish().expect(0);
    study.awaitStartOf(2);
    study.noteFinished();

    goDown();
    assertThat(workspace.reprise(1, "status", "out").out()).contains("unknown", "1/2 done");
    workspace.reprise(1, "clean", "out");
    site("retries: 0");
    assertThat(workspace.reprise(1, "resume", "out").err())
        .contains("Not everything was submitted");
    comeBack();
    study.release("hold", 2);
    workspace.reprise(0, "watch", "out");

    study.assertEachRanOnce(2);
    assertThat(jobNames()).hasSize(2);
  }

  @Test
  void aSubmissionWhoseReplyWasLostIsFoundAndNotRepeated() throws Exception {
    site("retries: 20");
    var study = new Study(workspace, 2);
    Callable<?> recover = loseNextReply();
    Workspace.Started driver = study.start("--wait");
    Workspace.await("the submission has failed", () -> driver.errSoFar().contains("Trying again"));
    recover.call();
    driver.finish().expect(0);

    study.assertEachRanOnce(2);
    assertThat(jobNames()).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void anArrayBeyondTheLimitStillRunsEverything() throws Exception {
    limit(3, 1000);
    site("max_jobs: 50");
    var study = new Study(workspace, 5);

    study.run(0, "--wait");

    study.assertEachRanOnce(5);
  }

  @Test
  void aFullQueueGetsFewerJobs() throws Exception {
    limit(1000, 5);
    site("max_jobs: 50");
    var study = new Study(workspace, 6);

    assertThat(study.run(0, "--wait").err())
        .contains("takes no more jobs", "6 runs in 3 " + scheduler() + " jobs");
    study.assertEachRanOnce(6);
  }

  @Test
  void jobsThatTheSchedulerHasForgottenAreNotWaitedFor() throws Exception {
    Study study = midwayWithoutDriver();
    workspace.killEverything();
    forgetAllJobs();
    study.release("hold", 3);

    assertThat(workspace.status("out").get("state").asText()).isEqualTo("incomplete");
    study.resume(0);
    study.assertComplete(4);
  }

  @Test
  void aDriverKilledWhileItSubmitsIsResumed() throws Exception {
    var study = new Study(workspace, 2);
    var random = new Random(12);
    for (String sign : List.of("jobs/0001", "jobs/0002")) {
      Process driver = study.start().process();
      Workspace.await("it submits", () -> Files.exists(study.path(sign)) || !driver.isAlive());
      Thread.sleep(random.nextInt(60));
      List<ProcessHandle> children = driver.children().toList();
      driver.destroyForcibly().waitFor();
      children.forEach(ProcessHandle::destroyForcibly);
      study.noteFinished();
    }
    study.resume(0);

    study.assertComplete(2);
  }
}
