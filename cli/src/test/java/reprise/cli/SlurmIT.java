package reprise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a real two-node Slurm on loopback, a fresh one for each test. */
class SlurmIT extends ClusterContract {
  private static final String SANDBOX = Workspace.RESOURCES.resolve("slurm-sandbox").toString();

  private Workspace cluster;
  private String folder;

  @BeforeEach
  void startSlurm(@TempDir Path own) throws Exception {
    Prerequisites.programs("slurmctld", "slurmd", "munged", "sbatch", "ss");
    cluster = new Workspace(own);
    folder = cluster.root.resolve("slurm").toString();
    cluster.environment.put("SANDBOX_EXTRA_CONF", "MessageTimeout=4");
    cluster.environment.put("SLURM_CONF", folder + "/slurm.conf");
    cluster.shell("\"$1\" start \"$2\"", SANDBOX, folder);
    cluster
        .shell(
            "eval \"$(\"$1\" env \"$2\")\"; env | grep -E '^(SLURM_CONF|OMPI_MCA)'",
            SANDBOX,
            folder)
        .lines()
        .map(line -> line.split("=", 2))
        .forEach(variable -> workspace.environment.put(variable[0], variable[1]));
    // Settings that would hide or rename jobs if Reprise passed them on.
    workspace.environment.putAll(Map.of("SQUEUE_PARTITION", "none", "SBATCH_JOB_NAME", "mine"));
  }

  /** Jobs go first and daemons next, both by their ids; nothing of the sandbox is worth saving. */
  @AfterEach
  void stopSlurm() {
    if (cluster != null) {
      workspace.killEverything();
      cluster.close();
      // A step's daemon overwrites its environment, and is known only by where it works.
      ProcessHandle.allProcesses()
          .filter(process -> Workspace.folderOf(process).startsWith(folder))
          .forEach(ProcessHandle::destroyForcibly);
    }
  }

  @Override
  String scheduler() {
    return "slurm";
  }

  @Override
  void cancelNatively(String id) throws Exception {
    cluster.shell("scancel " + id);
  }

  @Override
  void runOutOfTime(String id) throws Exception {
    // Slurm enforces the job's own limit, of which little is now left.
    cluster.shell("scontrol update JobId=" + id + " EndTime=now+2seconds || true");
  }

  @Override
  void goDown() throws Exception {
    cluster.shell(
        "pid=$(<\"$1/run/slurmctld.pid\"); kill $pid; while [[ -n $(tr -d '\\0'"
            + " </proc/$pid/cmdline) ]]; do sleep 0.1; done",
        folder);
  }

  @Override
  void comeBack() throws Exception {
    cluster.shell("PATH=$PATH:/usr/sbin slurmctld; until scontrol ping; do sleep 0.2; done");
  }

  @Override
  Callable<?> loseNextReply() throws Exception {
    cluster.shell("kill -STOP $(<\"$1/run/slurmctld.pid\")", folder);
    return () -> cluster.shell("kill -CONT $(<\"$1/run/slurmctld.pid\")", folder);
  }

  @Override
  void limit(int arrayIndex, int jobs) throws Exception {
    cluster.environment.putAll(
        Map.of(
            "SANDBOX_MAX_ARRAY_SIZE",
            "" + (arrayIndex + 1),
            "SANDBOX_MAX_JOB_COUNT",
            "" + (jobs + 1)));
    forgetAllJobs();
  }

  /** Ids start again at 1, so those of the forgotten jobs go to others. */
  @Override
  void forgetAllJobs() throws Exception {
    cluster.killEverything();
    cluster.shell("\"$1\" start \"$2\"", SANDBOX, folder);
  }

  @Override
  List<String> jobNames() throws Exception {
    return cluster.shell("squeue -h -t all -o '%F %j' | sort -u | cut -d' ' -f2").lines().toList();
  }

  @Override
  String timeLimitDirective(int minutes) {
    return "#SBATCH --time=" + minutes + "\n";
  }

  @ParameterizedTest
  @CsvSource({
    "mpicc.openmpi, mpirun.openmpi",
    "mpicc.openmpi, srun --mpi=pmix",
    "mpicc.mpich, mpirun.mpich",
    "mpicc.mpich, srun --mpi=pmi2"
  })
  void placesRanksAcrossBothNodes(String compiler, String launcher) throws Exception {
    Prerequisites.programs(compiler);
    site(
        "mpicc: " + compiler,
        "launcher: " + launcher,
        "max_jobs: 3",
        "exclusive: true",
        "memory: 1GiB");
    var study = new Study(workspace, 1, "nodes: 2", "placement: [packed, spread]");
    workspace.compile(compiler, "steered.c");

    study.run(0, "--wait", "--set", "processes=4");

    assertThat(study.path("cells/solver-p4-placement_packed/run-001/stdout.log"))
        .content()
        .contains("rank 0 on n1", "rank 1 on n1", "rank 2 on n2", "rank 3 on n2");
    assertThat(study.path("cells/solver-p4-placement_spread/run-001/stdout.log"))
        .content()
        .contains("rank 0 on n1", "rank 1 on n2", "rank 2 on n1", "rank 3 on n2");
  }

  @Test
  void theDoctorNamesAJobThatCanNeverStart() throws Exception {
    Prerequisites.mpi();
    site("directives: [--nodes=5, --ntasks=5]");

    assertThat(workspace.reprise(1, "doctor").out())
        .contains("FAILED  submission", "can never start");
  }

  @Test
  void aHungRunKeepsItsTracesFromTheNodesOwnDisks() throws Exception {
    site("launcher: srun --mpi=pmix", "trace_dir: " + workspace.root.resolve("scratch"));
    var study = new Study(workspace, 1, "nodes: 2", "timeout: 8s");
    study.tell("hang", 1);

    assertThat(study.run(1, "--wait").err())
        .contains("outlived its timeout", "rank 1: inside MPI_Barrier at main (steered.c:");
    assertThat(workspace.root.resolve("scratch")).isEmptyDirectory();
  }

  @Test
  void anArchiveFromTheClusterIsReproducedElsewhereWithoutItsSecrets() throws Exception {
    Path outside = cluster.write("outside.dat", "from outside");
    var study =
        new Study(
            workspace,
            2,
            "inputs: [data, '" + outside + "']",
            "stdin: data/in",
            "metrics: {variant: 'variant (.)'}");
    workspace.write("data/in", "typed in");
    workspace.environment.putAll(Map.of("OMPI_MCA_api_token", "hunter2", "OMP_PLACES", "cores"));
    study.run(0, "--scheduler=slurm", "--wait", "--set=env.VALUE=hunter2");
    workspace.reprise(0, "archive", "out", "-o", "study.zip", "--traces");
    workspace.shell(
        "rm -r out data steered study.yaml \"$2\"; mkdir unzipped; cd unzipped;"
            + " \"$1\"/bin/jar xf ../study.zip; ! grep -r hunter2 .",
        System.getProperty("java.home"),
        outside.toString());
    workspace.environment.put("VALUE", "ours");

    assertThat(
            workspace
                .reprise(2, "reproduce", "study.zip", "--scheduler=local", "-o", "there")
                .err())
        .contains("on 2 ranks: ./steered", "Nothing was run");
    assertThat(workspace.root.resolve("there")).doesNotExist();
    assertThat(
            workspace
                .reprise(0, "reproduce", "study.zip", "--scheduler=local", "-o", "there", "--yes")
                .out())
        .contains(
            "Scheduler: slurm -> local",
            "Changed in the set-up: the variable VALUE.",
            "Metric variant: 1 in both.",
            "No finding changed.");
    assertThat(workspace.root.resolve("there/cells/solver-p2/run-002/stdout.log"))
        .content()
        .contains("typed in");
    assertThat(workspace.root.resolve("there/cells/solver-p2/run-002/work/outside.dat"))
        .hasContent("from outside");
    assertThat(workspace.root.resolve("unzipped/results/provenance.json"))
        .content()
        .contains("\"OMP_PLACES\" : \"cores\"", "Open MPI v");
    assertThat(
            workspace
                .reprise(0, "analyze", "unzipped/results/cells/solver-p2", "-o", "again")
                .out())
        .contains("No two runs differ");
  }

  @Test
  void theKernelStageIsSharedBetweenJobsThatKeepToTheirMemory() throws Exception {
    workspace.write("java", "#!/bin/sh\necho \"$@\"\nexec '" + QuickJvms.LAUNCHER + "' \"$@\"\n");
    workspace.shell("chmod +x java");
    site(
        "max_jobs: 4",
        "analysis: {jobs: 2, directives: [--mem-per-cpu=300], java: '"
            + workspace.root
            + "/java'}");
    workspace.write(
        "c.yaml",
        "experiments: [{pattern: unstructured_mesh, processes: 4, runs: 2, nondeterminism: [0, 0,"
            + " 0]}]");

    workspace.reprise(0, "run", "c.yaml", "-o", "out", "--wait");
    workspace.reprise(0, "analyze", "out", "-o", "alone");

    assertThat(workspace.root.resolve("out/jobs/0001/kernel-2.log"))
        .content()
        .contains("-XX:MaxRAM=1200m", "kernel unstructured_mesh")
        .doesNotContain("plot");
    assertThat(workspace.reprise(0, "export", "out", "distances").out())
        .hasLineCount(4)
        .isEqualTo(workspace.reprise(0, "export", "alone", "distances").out());
  }
}
