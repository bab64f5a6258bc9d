package reprise.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import reprise.directory.ResultsDirectory;
import reprise.files.BadInputException;
import reprise.graph.RunFile;
import reprise.job.Tools;
import reprise.launch.Dispatcher;
import reprise.manifest.AnalysisStage;
import reprise.manifest.Intent;
import reprise.process.Processes;
import reprise.race.Deadlock;
import reprise.stage.AnalysisTask;
import reprise.toolchain.Toolchains;

/** What jobs call: for the analysis, and to ask whether a stalled run is in a deadlock. */
@Command(name = "task", hidden = true)
final class TaskCommand implements Callable<Integer> {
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
  private long stalledSeconds;

  @Override
  public Integer call() throws IOException {
    if (protocol != Tools.TASK_PROTOCOL) {
      throw new BadInputException(
          "this job script is from another version of Reprise; use 'reprise resume'");
    }
    if (stalledTraces != null) {
      Terminal.OUT.println(
          new Deadlock(new RunFile(stalledTraces).index()).isCertain(stalledSeconds)
              ? "deadlock"
              : "stalled");
      return ExitCode.DONE;
    }
    ResultsDirectory directory = argument.openLaunched();
    return AnalysisTask.run(
            directory,
            launch,
            stage,
            part,
            intent -> submit(directory, intent),
            line -> Terminal.say(Instant.now() + " " + line))
        ? ExitCode.DONE
        : ExitCode.INCOMPLETE;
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
