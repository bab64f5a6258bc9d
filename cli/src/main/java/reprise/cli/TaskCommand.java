package reprise.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import reprise.directory.JobEnd;
import reprise.directory.ResultsDirectory;
import reprise.files.BadInputException;
import reprise.graph.RunFile;
import reprise.launch.Dispatcher;
import reprise.manifest.AnalysisStage;
import reprise.manifest.Intent;
import reprise.process.Processes;
import reprise.race.Deadlock;
import reprise.runner.Job;
import reprise.runner.TaskCall;
import reprise.runner.TaskList;
import reprise.stage.AnalysisTask;
import reprise.toolchain.Toolchains;

/** What jobs call: for the runner, for the analysis, and for the runner's own questions. */
@Command(name = "task", hidden = true)
final class TaskCommand implements Callable<Integer> {
  /** As a shell has it after SIGTERM. */
  private static final int ENDED_BY_SIGNAL = 143;

  @Mixin private DirectoryArgument argument = new DirectoryArgument();

  @Option(names = "--protocol", required = true)
  private int protocol;

  @Option(names = "--launch")
  private int launch;

  @Option(names = "--stage")
  private AnalysisStage stage = AnalysisStage.REPORT;

  @Option(names = "--part")
  private int part;

  @Option(names = "--environment")
  private @Nullable Path environment;

  @Option(names = "--stalled")
  private @Nullable Path stalledTraces;

  @Option(names = "--seconds")
  private long seconds;

  @Option(names = "--tasks")
  private @Nullable Path tasks;

  @Option(names = "--job")
  private String job = "";

  @Option(names = "--element")
  private int element;

  @Option(names = "--diagnose")
  private List<String> cellsToDiagnose = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (protocol != TaskCall.PROTOCOL) {
      throw new BadInputException(
          "this job script is from another version of Reprise; use 'reprise resume'");
    }
    if (stalledTraces != null) {
      Terminal.OUT.println(
          new Deadlock(new RunFile(stalledTraces).index()).isCertain(seconds)
              ? "deadlock"
              : "stalled");
      return ExitCode.DONE;
    }
    if (tasks != null) {
      return makeRuns(TaskList.read(tasks));
    }
    ResultsDirectory directory = argument.openLaunched();
    if (!cellsToDiagnose.isEmpty()) {
      AnalysisTask.followUpsFor(directory, launch, cellsToDiagnose, TaskCommand::log)
          .forEach(wanted -> Terminal.OUT.println(TaskCall.lineFor(wanted)));
      return ExitCode.DONE;
    }
    return AnalysisTask.run(
            directory, launch, stage, part, intent -> submit(directory, intent), TaskCommand::log)
        ? ExitCode.DONE
        : ExitCode.INCOMPLETE;
  }

  private static void log(String line) {
    Terminal.say(Instant.now() + " " + line);
  }

  private int makeRuns(TaskList list) throws IOException {
    Optional<JobEnd> end =
        new Job(list, Path.of("").toRealPath(), job, element)
            .run(Duration.ofSeconds(seconds + 1), new CompletableFuture<>(), Terminal::say);
    return end.map(JobEnd::reason)
        .map(reason -> reason == JobEnd.Reason.DONE ? ExitCode.DONE : ExitCode.INCOMPLETE)
        .orElse(ENDED_BY_SIGNAL);
  }

  private void submit(ResultsDirectory directory, Intent intent) throws IOException {
    if (environment == null) {
      throw new BadInputException("it runs on a compute node, without the job's own variables");
    }
    Processes.inheritFrom(environment);
    new Dispatcher(directory, Main.tools(), new Toolchains(Terminal::say), new ProgressDisplay())
        .resumeFromJob(intent);
  }
}
