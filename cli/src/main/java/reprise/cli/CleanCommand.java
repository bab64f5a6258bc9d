package reprise.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import reprise.directory.Cleaner;
import reprise.directory.ResultsDirectory;
import reprise.launch.JobSurvey;
import reprise.plan.StandingRequests;
import reprise.text.Numbers;
import reprise.toolchain.Toolchains;

@Command(
    name = "clean",
    description = "Removes the remains of interrupted runs, and after asking the superseded ones.",
    footer = {"", "Example: reprise clean results/study"})
final class CleanCommand implements Callable<Integer> {
  @Mixin private DirectoryArgument argument = new DirectoryArgument();

  @Option(
      names = {"-y", "--yes"},
      description = "Removes superseded runs without asking.")
  private boolean isConfirmed;

  @Override
  public Integer call() throws IOException {
    ResultsDirectory directory = argument.openLaunched();
    int launches = directory.launches().size();
    int alive = JobSurvey.takeWhole(directory).alive().size();
    if (alive > 0) {
      Terminal.say(
          "Nothing was removed: "
              + Numbers.counted(alive, "job")
              + " still alive. Wait, or end them: "
              + Terminal.command("cancel", directory));
      return ExitCode.INCOMPLETE;
    }

    var cleaner =
        new Cleaner(directory, StandingRequests.in(directory, new Toolchains(notice -> {})));
    List<Cleaner.Superseded> cells = cleaner.superseded();
    long runs = cells.stream().mapToLong(Cleaner.Superseded::runs).sum();
    if (runs > 0) {
      show(cells);
    }
    boolean removesAll =
        runs == 0
            || isConfirmed
            || Terminal.ask("Remove " + Numbers.counted(runs, "superseded run") + "?");
    if (directory.launches().size() > launches) {
      Terminal.say("Nothing was removed, since something was launched meanwhile.");
      return ExitCode.INCOMPLETE;
    }
    long bytes = removesAll ? cleaner.removeAll() : cleaner.removeRemains();
    Terminal.OUT.println(
        removesAll
            ? "Removed "
                + Numbers.counted(cells.size(), "superseded cell")
                + ", and freed "
                + megabytes(bytes)
                + " MB."
            : "Kept all runs, and freed "
                + megabytes(bytes)
                + " MB. To remove them: "
                + Terminal.command("clean", directory)
                + " --yes");
    return ExitCode.DONE;
  }

  private static void show(List<Cleaner.Superseded> cells) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("superseded", "last launch", "runs", "MB")));
    cells.forEach(
        cell ->
            rows.add(
                List.of(cell.id(), "" + cell.launch(), "" + cell.runs(), megabytes(cell.bytes()))));
    Terminal.table(rows);
  }

  private static String megabytes(long bytes) {
    return Numbers.rounded((double) bytes / 1e6, 1);
  }
}
