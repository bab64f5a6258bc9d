package reprise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against executables that stand in for LSF's, since IBM LSF cannot be installed. */
class LsfIT extends ClusterContract {
  @BeforeEach
  void standInForLsf() throws IOException {
    Path programs = Files.createDirectories(workspace.root.resolve("lsf/bin"));
    for (String name : List.of("bsub", "bjobs", "bkill")) {
      Files.copy(Workspace.RESOURCES.resolve("fake-lsf"), programs.resolve(name));
    }
    String state = programs.getParent().toString();
    workspace.environment.putAll(
        Map.of(
            "FAKE_LSF",
            state,
            "LSF_ENVDIR",
            state,
            "PATH",
            programs + ":" + System.getenv("PATH")));
    // There is no real allocation from which Open MPI could learn its slots.
    workspace.environment.putAll(
        Map.of(
            "OMPI_MCA_rmaps_base_oversubscribe",
            "1",
            "PRTE_MCA_rmaps_default_mapping_policy",
            ":oversubscribe",
            "OMPI_MCA_mpi_yield_when_idle",
            "1"));
  }

  @Override
  String scheduler() {
    return "lsf";
  }

  @Override
  String awkwardDirectory() {
    return "my results: (é)";
  }

  @Override
  void cancelNatively(String id) throws Exception {
    workspace.shell("bkill " + id);
  }

  @Override
  void runOutOfTime(String id) throws Exception {
    workspace.shell("bkill --run-limit " + id);
  }

  @Override
  void goDown() throws IOException {
    workspace.write("lsf/down", "");
  }

  @Override
  void comeBack() throws IOException {
    Files.delete(workspace.root.resolve("lsf/down"));
  }

  @Override
  Callable<?> loseNextReply() throws IOException {
    workspace.write("lsf/omit-once", "");
    workspace.write("lsf/lose-reply", "");
    return () -> null;
  }

  @Override
  void limit(int arrayIndex, int jobs) throws IOException {
    workspace.write("lsf/max-array", "" + arrayIndex);
    workspace.write("lsf/max-jobs", "" + jobs);
  }

  @Override
  void forgetAllJobs() throws Exception {
    workspace.shell("rm -r lsf/jobs lsf/script.*");
  }

  @Override
  List<String> jobNames() throws Exception {
    return workspace.shell("grep -h '^#BSUB -J' lsf/script.*").lines().toList();
  }

  @Override
  String timeLimitDirective(int minutes) {
    return "#BSUB -W " + minutes + "\n";
  }

  @Test
  void aWatcherGivesMoreMemoryAfterAJobIsKilledAtItsLimit() throws Exception {
    site("memory: 1GiB");
    var driver = new AtomicReference<Workspace.Started>();
    Study study = midway(driver::set);

    workspace.shell("bkill --memory-limit $(<out/jobs/0001/trace-1.id)");
    Workspace.await("the rest is resubmitted", () -> Files.exists(study.path("jobs/0002")));
    study.release("hold", 3);

    assertThat(driver.get().finish().expect(0).err()).contains("killed at its memory limit");
    assertThat(study.path("jobs/0002/trace-1.sh")).content().contains("#BSUB -M 2048MB");
    study.assertComplete(4);
  }
}
