package reprise.cli;

import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import reprise.job.Tools;
import reprise.stage.AnalysisTask;
import reprise.storage.BadInputException;

/** What an analysis job calls. */
@Command(name = "task", hidden = true)
final class TaskCommand implements Callable<Integer> {
  @Mixin private DirectoryArgument argument = new DirectoryArgument();

  @Option(names = "--protocol", required = true)
  private int protocol;

  @Option(names = "--launch", required = true)
  private int launch;

  @Option(names = "--part")
  private int part;

  @Override
  public Integer call() throws IOException {
    if (protocol != Tools.TASK_PROTOCOL) {
      throw new BadInputException(
          "this job script is from another version of Reprise; use 'reprise resume'");
    }
    return AnalysisTask.run(
            argument.openLaunched(), launch, part, line -> Terminal.say(Instant.now() + " " + line))
        ? ExitCode.DONE
        : ExitCode.INCOMPLETE;
  }
}
