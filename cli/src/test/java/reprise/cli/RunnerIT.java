package reprise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reprise.files.Json;

/** What the runner makes of the ways in which a run can end. */
class RunnerIT extends WarmWorkspaceTest {
  /** Runs each script once without tracing, and gives the cause of its failure or "finished". */
  private List<String> outcomesOf(String... scripts) throws Exception {
    List<Map<String, Object>> experiments = new ArrayList<>();
    for (String script : scripts) {
      experiments.add(
          Map.of("name", "e" + experiments.size(), "tracing", "off", "runs", 1, "script", script));
    }
    workspace.write("c.yaml", Json.text(Map.of("experiments", experiments)));
    workspace.reprise(1, "run", "c.yaml", "-o", "out");
    List<String> outcomes = new ArrayList<>();
    workspace
        .json("out/results.json")
        .get("cells")
        .forEach(cell -> outcomes.add(cell.at("/failures/0/cause").asText("finished")));
    return outcomes;
  }

  @Test
  void aPipeHidesNoFailureAndAReaderThatLeavesEarlyIsNone() throws Exception {
    Prerequisites.mpi();
    workspace.write("job.sh", "mpirun -np 1 sh -c 'exit 5'\necho done\n");

    assertThat(
            outcomesOf(
                "$REPRISE_LAUNCH sh -c 'kill -KILL $$' | tee log",
                "last=$($REPRISE_LAUNCH sh -c 'exit 3' | tail -n 1)",
                "sh -c 'exit 4' | cat\necho done",
                "sh job.sh",
                "yes | head -n 1; mkdir d; cd $_",
                "$REPRISE_LAUNCH false || true; set +e; false | cat"))
        .containsExactly(
            "exited with code 137, as after signal 9",
            "exited with code 3",
            "exited with code 4",
            "exited with code 5",
            "finished",
            "finished");
  }

  @Test
  void aMemoryKillThatANewSlurmReportsIsNoEvidence() throws Exception {
    workspace.write(
        "c.yaml",
        """
        experiments:
          - {tracing: off, runs: 1, script: 'echo "error: Detected 1 oom_kill event in StepId=7.0." >&2; exit 1'}
        """);

    assertThat(workspace.reprise(1, "run", "c.yaml", "-o", "out").err())
        .contains("killed for lack of memory");
    assertThat(workspace.json("out/results.json").at("/cells/0/failed_attempts").asInt(-1))
        .isZero();
  }

  @Test
  void killingTheDriversProcessGroupLeavesNoRun() throws Exception {
    var study = new Study(workspace, 1);
    study.tell("hang", 1);
    workspace.prefix.add("setsid");
    Workspace.Started driver = study.start();
    workspace.prefix.clear();
    study.awaitStartOf(1);

    workspace.shell("kill -KILL -- -" + driver.process().pid());

    driver.finish().expect(137);
    Workspace.await("all processes have ended", () -> workspace.processes().isEmpty());
  }

  @Test
  @TakesLong
  void aLongLineIsSearchedInLittleMemory() throws Exception {
    workspace.write(
        "c.yaml",
        """
        experiments:
          - tracing: off
            runs: 1
            script: 'head -c 150M /dev/zero | tr "\\0" x; echo answer=42'
            success: answer=42
            metrics: {answer: 'answer=(\\d+)'}
        """);
    workspace.write("bin/grep", "#!/bin/sh\nulimit -v 100000\nexec /bin/grep \"$@\"\n");
    workspace.shell("chmod +x bin/grep");
    workspace.environment.merge(
        "PATH", workspace.root.resolve("bin") + ":", (path, own) -> own + path);
    workspace.site("{scheduler: local, analysis: {memory: 128MiB}}");

    assertThat(workspace.reprise(0, "run", "c.yaml").out()).containsPattern("answer.*42");
  }

  @Test
  void successIsGrepsPatternInEveryLocale() throws Exception {
    workspace.write(
        "c.yaml",
        """
        experiments:
          - tracing: off
            runs: 1
            script: printf 'took 5 \\316\\274s\\n'
            success: 'took \\K(?P<n>[[:digit:]]) \\x{3bc}s'
        """);
    workspace.site("setup: export LC_ALL=C");

    workspace.reprise(0, "run", "c.yaml", "-o", "out");

    assertThat(workspace.json("out/results.json").at("/cells/0/runs").asInt()).isEqualTo(1);
  }

  @Test
  void aSearchThatFailsIsNoFailureOfTheProgram() throws Exception {
    workspace.write(
        "c.yaml",
        """
        experiments:
          - {tracing: off, runs: 1, script: 'printf "%080dx\\n" 0', success: '^(0+0+)+$'}
        """);

    assertThat(workspace.reprise(1, "run", "c.yaml", "-o", "out").err())
        .contains("could not be searched for 'success': grep: ");
    assertThat(workspace.json("out/results.json").at("/cells/0/failed_attempts").asInt(-1))
        .isZero();
  }

  @ParameterizedTest
  @TakesLong
  @ValueSource(strings = {"SEGV", "KILL"})
  void aRunThatHasLostARankEndsThoughItsLauncherHangs(String signal) throws Exception {
    workspace.site(
        "launcher: [bash, -c, 'mpirun --oversubscribe \"$@\" || exec sleep 600', stuck, -n,"
            + " '${processes}']");
    var study = new Study(workspace, 1);
    study.tell("hold", 1);
    Workspace.Started driver = study.start();
    study.awaitStartOf(1);
    ProcessHandle rank =
        workspace.processes().stream()
            .filter(process -> Workspace.procFile(process, "comm").equals("steered\n"))
            .filter(
                process -> Workspace.procFile(process, "environ").contains("COMM_WORLD_RANK=0\0"))
            .findFirst()
            .orElseThrow();

    workspace.shell("kill -$1 $2", signal, "" + rank.pid());

    assertThat(driver.finish().expect(1).out())
        .contains(signal.equals("SEGV") ? "got SIGSEGV" : "before every rank had called");
    Workspace.await("all processes have ended", () -> workspace.processes().isEmpty());
  }

  @Test
  void namesThatAreNoTextAreSealedLikeAnyOther() throws Exception {
    workspace.shell("echo one >$'in\\xff'");
    workspace.write(
        "c.yaml",
        """
        experiments:
          - {tracing: off, runs: 1, script: "cat $'in\\\\xff' >$'out\\\\xfe'"}
        """);

    workspace.reprise(0, "run", "c.yaml", "-o", "out");

    assertThat(workspace.shell("cd out/cells/*/run-001/work; ls -b; cat *"))
        .isEqualTo("out\\376\none\n");
    workspace.shell("LC_ALL=C grep -qa $'in\\xff' out/cells/*/reads/1");
  }

  @Test
  void aCiSeesACellThatCrashed() throws Exception {
    outcomesOf("exit 3", "true");

    assertThat(workspace.startReprise("export", "out", "junit").finish().out())
        .contains("tests=\"2\" failures=\"1\"")
        .containsPattern("classname=\"e0[^>]*><failure message=\"0 of 1 run finished")
        .contains("Run 1 exited with code 3");
  }
}
