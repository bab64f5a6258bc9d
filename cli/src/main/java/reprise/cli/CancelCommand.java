package reprise.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import reprise.directory.ResultsDirectory;
import reprise.launch.Cancellation;
import reprise.text.Numbers;

@Command(
    name = "cancel",
    description = "Ends a campaign's jobs. Finished runs are kept.",
    footer = {"", "Example: reprise cancel results/study"})
final class CancelCommand implements Callable<Integer> {
  @Mixin private DirectoryArgument argument = new DirectoryArgument();

  @Override
  public Integer call() throws IOException {
    ResultsDirectory directory = argument.openLaunched();
    int jobs = Cancellation.cancel(directory);
    Terminal.OUT.println(
        jobs == 0
            ? "No job was alive."
            : "Cancelled "
                + Numbers.counted(jobs, "job")
                + ". To go on: "
                + Terminal.command("resume", directory));
    return ExitCode.DONE;
  }
}
