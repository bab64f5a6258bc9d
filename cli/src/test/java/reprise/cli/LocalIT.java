package reprise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reprise.process.Shell;
import reprise.storage.Bundled;
import reprise.storage.Folders;
import reprise.store.LogTail;

class LocalIT extends SchedulerContract {
  @Override
  String scheduler() {
    return "local";
  }

  @Override
  String awkwardDirectory() {
    return super.awkwardDirectory() + " \"b\"\\\nc=d";
  }

  @Test
  void aKillAtARandomMomentOfEveryStageLosesNothing() throws Exception {
    // Enough messages that the analysis stages last long enough to be hit.
    var study = new Study(workspace, 5, "env: {RACES: 150000}");
    var random = new Random(11);
    Map<String, Callable<Boolean>> moments = new LinkedHashMap<>();
    moments.put("planning", () -> Files.exists(study.path("reprise.json")));
    moments.put("submitting", () -> !Folders.names(study.path("jobs")).isEmpty());
    moments.put("the first run", () -> study.started().contains(1));
    moments.put("the third run", () -> study.started().contains(3));
    Stream.of("graph", "kernel", "plot")
        .forEach(stage -> moments.put(stage, () -> hasLogged(study, stage)));

    for (Map.Entry<String, Callable<Boolean>> moment : moments.entrySet()) {
      Process driver =
          (Files.exists(study.path("jobs/0001"))
                  ? workspace.startReprise("resume", "out")
                  : study.start())
              .process();
      Workspace.await(moment.getKey(), () -> moment.getValue().call() || !driver.isAlive());
      Thread.sleep(random.nextInt(80));
      driver.destroyForcibly();
      workspace.killEverything();
      study.noteFinished();
    }
    study.resume(0);

    study.assertComplete(5);
  }

  private static boolean hasLogged(Study study, String stage) throws IOException {
    for (String launch : Folders.names(study.path("jobs"))) {
      if (LogTail.of(study.path("jobs/" + launch + "/analysis.log")).contains("Z " + stage)) {
        return true;
      }
    }
    return false;
  }

  @ParameterizedTest
  @ValueSource(strings = {"-", ""})
  void ctrlCEndsAllChildrenAndSaysHowToResume(String groupSign) throws Exception {
    // A terminal signals the whole process group, and kill the driver alone.
    workspace.prefix.addAll(List.of("setsid", "env", "--default-signal=INT"));
    var driver = new AtomicReference<Workspace.Started>();
    Study study = midway(driver::set);
    workspace.prefix.clear();

    workspace.shell("kill -INT -- " + groupSign + driver.get().process().pid());

    assertThat(driver.get().finish().expect(130).err()).contains("To go on: reprise resume out");
    assertThat(workspace.processes()).isEmpty();
    study.release("hold", 3);
    study.resume(0);
    study.assertComplete(4);
  }

  @Test
  void aRunThatOutlivesItsTimeoutLeavesNoProcess() throws Exception {
    var study = new Study(workspace, 1, "timeout: 6s");
    study.tell("hang", 1);

    assertThat(study.run(1).err())
        .contains(
            "run 1 outlived its timeout of 6 s",
            "waiting for ever",
            "rank 0: after MPI_Init at main",
            "rank 1: inside MPI_Barrier at main (steered.c:",
            "run-001.launch-0001/stderr.log");
    awaitNoProcess();
  }

  @Test
  void aCellWhoseFirstRunsFailStopsEarlyAndIsNotBlamedOnceMended() throws Exception {
    var study = new Study(workspace, 5);
    study.tell("fail", 1, 2, 3, 4, 5);

    assertThat(study.run(1).out()).contains("unknown, all runs failed", "the rest were left out");
    assertThat(study.started()).containsExactly(1, 2, 3);

    study.release("fail", 1, 2, 3, 4, 5);
    assertThat(study.run(0, "--retry-failed").out())
        .contains("solver-p2: deterministic", "leaves out 3 failed attempts");
  }

  @Test
  void aFullDiskIsNoEvidenceAndLosesNothing() throws Exception {
    var study = new Study(workspace, 4);
    Path disk = mountSmallDisk("40m");

    study.tell("hold", 3);
    Workspace.Started driver = workspace.startReprise("run", "study.yaml", "-o", "disk/out");
    study.awaitStartOf(3);
    workspace.shell("cat /dev/zero >disk/filler || true");
    study.release("hold", 3);
    assertThat(driver.finish().expect(1).err())
        .containsPattern("disk space|disk may be full|No space left");
    Files.delete(disk.resolve("filler"));
    workspace.reprise(0, "resume", "disk/out");

    assertThat(study.started()).containsOnlyOnce(1, 2);
    workspace.shell("cp -a disk/out out");
    study.assertComplete(4);
  }

  @Test
  void aLauncherThatStartsNothingIsNotTheProgramsFault() throws Exception {
    site("launcher: mpirun --no-such-option");
    var study = new Study(workspace, 2);

    assertThat(study.run(1).err())
        .contains("The launcher cannot start processes", "no-such-option", "Giving up");
    assertThat(study.result().get("failed_attempts").asInt()).isZero();
  }

  @Test
  void theDoctorNamesALauncherOfAnotherMpi() throws Exception {
    Prerequisites.programs("mpicc.mpich", "mpirun.openmpi");
    site("mpicc: mpicc.mpich", "launcher: mpirun.openmpi");

    assertThat(workspace.reprise(1, "doctor").out())
        .contains("FAILED  MPI", "another number of ranks", "To mend it: Set 'launcher'");
  }

  @Test
  void theSitesModulesSetupContainerTemplatesAndTraceFolderAreUsed() throws Exception {
    var study = new Study(workspace, 2);
    workspace.shell("mkdir bin && mv steered bin/");
    workspace.environment.put(
        "BASH_FUNC_module%%",
        "() { [[ $* == 'load solver/1' ]] && PATH=" + workspace.root + "/bin:$PATH; }");
    workspace.environment.put("SCRATCH", workspace.root.resolve("node scratch").toString());
    workspace.write(
        "config/reprise/job.mustache",
        Bundled.text("templates/job.sh.mustache")
            .replace("\nexec", "\necho from the template of {{name}}\nexec"));
    workspace.write("config/reprise/page.mustache", "Our page: {{answer}}");
    site(
        "modules: solver/1",
        "setup: export OUTER=set-up",
        "container: [bash, -c, 'VALUE=contained-$OUTER exec \"$@\"', container]",
        "trace_dir: ${env.SCRATCH}",
        "templates: {job: job.mustache, report: page.mustache}");

    study.run(0, "--set", "command=steered ${run}");

    study.assertEachRanOnce(2);
    assertThat(study.runFile(1, "work/value")).hasContent("contained-set-up\0");
    assertThat(workspace.reprise(0, "logs", "out").out()).contains("from the template of reprise-");
    assertThat(study.path("report.html")).hasContent("Our page: No two runs differ.");
    assertThat(workspace.root.resolve("node scratch")).isEmptyDirectory();
  }

  @Test
  void aLauncherThatTripsOnceIsTriedAgain() throws Exception {
    site(
        "launcher: [bash, -c, 'mkdir \"$STEER/tripped\" && exit 1; exec mpirun --oversubscribe"
            + " \"$@\"', flaky, -n, '${processes}']");
    var study = new Study(workspace, 2);

    study.run(0);

    study.assertEachRanOnce(2);
  }

  @Test
  void aTerminalGetsABarAndAPipeGetsLines() throws Exception {
    Prerequisites.programs("script");
    var study = new Study(workspace, 1);
    workspace.environment.put("TERM", "xterm");
    study.tell("hold", 1);
    Workspace.Started onTerminal =
        workspace.start(
            List.of(
                "script",
                "-qefc",
                Shell.quoteAll(workspace.command(study.runArguments())),
                "/dev/null"));
    Workspace.await(
        "the bar is drawn",
        () ->
            Files.readString(onTerminal.out())
                .contains("trace [------------------------------] 0/1"));
    Workspace.Started onPipe = workspace.startReprise("watch", "out");
    Workspace.await("a line is written", () -> onPipe.errSoFar().contains("trace 0/1\n"));
    study.release("hold", 1);

    onTerminal.finish().expect(0);
    assertThat(onPipe.finish().expect(0).err()).doesNotContain("\r", "[");
  }

  /**
   * Mounts it on "disk" for the commands that follow, and returns where this process can see it.
   */
  private Path mountSmallDisk(String size) throws Exception {
    Files.createDirectory(workspace.root.resolve("disk"));
    Workspace.Started holder =
        workspace.start(
            List.of(
                "unshare",
                "-rm",
                "bash",
                "-c",
                "mount -t tmpfs -o size="
                    + size
                    + " none disk && echo mounted >&2 && exec sleep 600"));
    Workspace.await(
        "the small disk is tried",
        () -> holder.errSoFar().contains("mounted") || !holder.process().isAlive());
    Prerequisites.require(
        holder.process().isAlive(), "a user namespace cannot mount a small disk here");
    String pid = String.valueOf(holder.process().pid());
    workspace.prefix.addAll(
        List.of("nsenter", "-t", pid, "-U", "-m", "-w", "--preserve-credentials"));
    return Path.of("/proc/" + pid + "/cwd/disk");
  }

  @Test
  void aFullTraceDiskStopsTheTracingButNotTheProgram() throws Exception {
    var study = new Study(workspace, 2, "env: {RACES: 100000}");
    site("trace_dir: " + workspace.root.resolve("disk"));
    mountSmallDisk("400k");

    assertThat(study.run(0).out())
        .contains("unknown, tracing stopped because a disk or memory was full");
    site();
    assertThat(study.resume(0, "--retry-failed").out()).contains("solver-p2: deterministic");
  }
}
