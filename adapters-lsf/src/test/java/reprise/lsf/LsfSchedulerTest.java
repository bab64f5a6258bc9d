package reprise.lsf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static reprise.scheduler.ScriptedCommands.array;
import static reprise.scheduler.ScriptedCommands.reply;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reprise.scheduler.Commands;
import reprise.scheduler.JobRequest;
import reprise.scheduler.SchedulerException;
import reprise.scheduler.ScriptedCommands;

class LsfSchedulerTest {
  private static final Path SCRIPT = Path.of("/r/trace-1.sh");
  private static final Commands.Reply SUBMITTED =
      reply(
          0,
          "Job is submitted to <p42> project.\n"
              + "esub: 3 checks\n"
              + "Job <77> is submitted to default queue <normal>.\n",
          "");

  private final LsfScheduler lsf = new LsfScheduler();

  @Test
  void asksForSlotsWithUnitsAndMinutes() throws SchedulerException {
    assertThat(lsf.directives(array("/my results", "-alloc_flags smt1")))
        .containsExactly(
            "#BSUB -J \"reprise-ab-trace-1[1-3]\"",
            "#BSUB -o \"/my results/trace-1.%I.log\"",
            "#BSUB -q batch",
            "#BSUB -P \"my project\"",
            "#BSUB -W 90",
            "#BSUB -n 16",
            "#BSUB -M 1024MB",
            "#BSUB -R \"span[ptile=8] rusage[mem=1024MB]\"",
            "#BSUB -gpu \"num=1\"",
            "#BSUB -x",
            "#BSUB -alloc_flags smt1");
  }

  @Test
  void asksForWholeNodesWhereJsrunDividesThem() throws SchedulerException {
    assertThat(lsf.directives(array("/r", new JobRequest.Resources(8, 2, 4, 1, 0, 0, false, true))))
        .contains("#BSUB -nnodes 2")
        .noneMatch(line -> line.contains("-n ") || line.contains("span"));
  }

  @Test
  void refusesByNameWhatItCannotTake() {
    assertThatThrownBy(() -> lsf.directives(array("/50%J")))
        .hasMessage("LSF cannot take the character % in the path of the results directory");
    assertThatThrownBy(() -> lsf.directives(array("/r", "-J mine")))
        .hasMessageContaining("'-J mine' cannot be used");
  }

  @Test
  void sendsTheScriptOnStandardInputAndFindsTheIdAmongOtherLines() throws SchedulerException {
    var commands = new ScriptedCommands(SUBMITTED);

    assertThat(lsf.submit(commands, array("/r"), SCRIPT, List.of("5", "6"))).isEqualTo("77");
    assertThat(commands.requests.get(0).words())
        .containsExactly("bsub", "-w", "ended(5) && ended(6)");
    assertThat(commands.requests.get(0).stdin()).isEqualTo(SCRIPT);
    assertThat(commands.environmentFrom(Map.of())).containsEntry("LSB_NTRIES", "1");
  }

  @Test
  void dropsADependencyThatLsfHasForgotten() throws SchedulerException {
    var commands =
        new ScriptedCommands(
            reply(255, "", "5: No matching job found. Job not submitted.\n"), SUBMITTED);

    assertThat(lsf.submit(commands, array("/r"), SCRIPT, List.of("5", "6"))).isEqualTo("77");
    assertThat(commands.requests.get(1).words()).containsExactly("bsub", "-w", "ended(6)");
  }

  @ParameterizedTest
  @CsvSource({
    "255, nosuch: No such queue. Job not submitted., REFUSED",
    "0, Request aborted by esub. Job not submitted., REFUSED",
    "255, Job array index too large. Job not submitted., FULL",
    "137, User <u>: Pending job threshold reached. Retrying in 60 seconds..., FULL",
    "255, Failed in an LSF library call: timeout. Job not submitted., NO_ANSWER",
    "255, LSF is down. Please wait..., NO_ANSWER",
    "0, '', NO_ANSWER"
  })
  void goesByTheWordsAndNotTheExitCode(int exitCode, String said, SchedulerException.Kind kind) {
    assertThatThrownBy(
            () ->
                lsf.submit(
                    new ScriptedCommands(reply(exitCode, "", said)),
                    array("/r"),
                    SCRIPT,
                    List.of()))
        .isInstanceOfSatisfying(
            SchedulerException.class, e -> assertThat(e.kind()).isEqualTo(kind));
  }

  @Test
  void readsElementsAndKeepsSuspendedJobsAlive() throws SchedulerException {
    var commands =
        new ScriptedCommands(
            reply(
                0,
                """
                LSF is processing your request. Please wait...
                8|SSUSP|a[1]|-
                8[2]|UNKWN|a[2]|-
                8|EXIT|a[3]|TERM_RUNLIMIT: job killed after reaching LSF run time limit
                8|EXIT|a[4]|TERM_MEMLIMIT: job killed after reaching LSF memory usage limit
                8|DONE|a[5]|-
                9|PEND|b|-
                10|RUN|somebody-elses|-
                """,
                ""));

    assertThat(lsf.query(commands, Set.of("a", "b")))
        .extracting(job -> job.id() + "_" + job.element() + " " + job.state())
        .containsExactly(
            "8_1 RUNNING",
            "8_2 RUNNING",
            "8_3 OUT_OF_TIME",
            "8_4 OUT_OF_MEMORY",
            "8_5 ENDED",
            "9_0 QUEUED");
  }

  @Test
  void oneEmptyAnswerDoesNotProveAJobGone() throws SchedulerException {
    Commands.Reply none = reply(255, "", "Job <reprise-*> is not found\n");

    assertThat(
            lsf.query(
                new ScriptedCommands(reply(0, "", ""), reply(0, "9|RUN|b|-\n", "")), Set.of("b")))
        .hasSize(1);
    assertThat(lsf.query(new ScriptedCommands(none, none), Set.of("b"))).isEmpty();
  }

  @Test
  void anOutageInASitesOwnWordsIsNotAnEmptyQueue() {
    assertThatThrownBy(
            () -> lsf.query(new ScriptedCommands(reply(255, "", "Back after lunch.")), Set.of("b")))
        .hasMessageContaining("Back after lunch.");
  }

  @Test
  void cancellingFailsOnlyIfAJobMayGoOn() throws SchedulerException {
    var commands =
        new ScriptedCommands(
            reply(255, "Job <6[2]> is being terminated\n", "Job <5>: Job has already finished\n"),
            reply(255, "", "LSF is down. Please wait..."));
    lsf.cancel(commands, List.of("5", "6"));

    assertThat(commands.requests.get(0).words()).containsExactly("bkill", "5", "6");
    assertThatThrownBy(() -> lsf.cancel(commands, List.of("6")))
        .hasMessageContaining("LSF is down");
  }
}
