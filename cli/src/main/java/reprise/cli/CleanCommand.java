package reprise.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import reprise.launch.JobSurvey;
import reprise.report.Numbers;
import reprise.store.Cleaner;
import reprise.store.ResultsDirectory;

@Command(
    name = "clean",
    description = "Removes superseded runs and the remains of interrupted ones.",
    footer = {"", "Example: reprise clean results/study"})
final class CleanCommand implements Callable<Integer> {
  @Mixin private DirectoryArgument argument = new DirectoryArgument();

  @Override
  public Integer call() throws IOException {
    ResultsDirectory directory = argument.openLaunched();
    int alive = JobSurvey.takeWhole(directory).alive().size();
    if (alive > 0) {
      Terminal.say(
          "Nothing was removed: "
              + Numbers.counted(alive, "job")
              + " still alive. Wait, or end them: "
              + Terminal.command("cancel", directory));
      return ExitCode.INCOMPLETE;
    }
    Cleaner.Removed removed = Cleaner.clean(directory);
    Terminal.OUT.println(
        "Removed "
            + Numbers.counted(removed.cells(), "superseded cell")
            + ", and freed "
            + Numbers.rounded(removed.bytes() / 1e6, 1)
            + " MB.");
    return ExitCode.DONE;
  }
}
