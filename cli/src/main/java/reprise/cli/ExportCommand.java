package reprise.cli;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.Writer;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import reprise.report.Tables;
import reprise.results.Results;
import reprise.store.ResultsDirectory;
import reprise.store.ShownReport;

@Command(
    name = "export",
    description = "Prints a table of the results as CSV.",
    footer = {"", "Example: reprise export results/study distances > distances.csv"})
final class ExportCommand implements Callable<Integer> {
  enum Table {
    DISTANCES,
    RUNS,
    PROFILE
  }

  @Mixin private DirectoryArgument argument = new DirectoryArgument();

  @Parameters(
      index = "1",
      paramLabel = "distances|runs|profile",
      description =
          "Distances between runs; times, metrics and digests of each run; or the use of MPI.")
  private Table table = Table.DISTANCES;

  @Override
  public Integer call() throws IOException {
    ResultsDirectory directory = ResultsDirectory.open(argument.path);
    Results results = new ShownReport(directory).results();
    try (Writer out = Terminal.writerFor(FileDescriptor.out)) {
      var tables = new Tables(directory.root(), results, out);
      switch (table) {
        case DISTANCES -> tables.distances();
        case RUNS -> tables.runs();
        case PROFILE -> tables.profile();
      }
    } catch (IOException e) {
      // A reader such as head may stop early.
      if (!"Broken pipe".equals(e.getMessage())) {
        throw e;
      }
    }
    return ExitCode.DONE;
  }
}
