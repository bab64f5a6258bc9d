package reprise.cli;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.Writer;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import reprise.report.DistanceTable;
import reprise.results.Results;
import reprise.store.ResultsDirectory;
import reprise.store.ShownReport;

@Command(
    name = "export",
    description = "Prints a table of the results as CSV.",
    footer = {"", "Example: reprise export results/study distances > distances.csv"})
final class ExportCommand implements Callable<Integer> {
  enum Table {
    DISTANCES
  }

  @Mixin private DirectoryArgument argument = new DirectoryArgument();

  @Parameters(
      index = "1",
      paramLabel = "distances",
      description = "One row for each kernel, slice and pair of runs.")
  private Table table = Table.DISTANCES;

  @Override
  public Integer call() throws IOException {
    ResultsDirectory directory = ResultsDirectory.open(argument.path);
    Results results = new ShownReport(directory).results();
    try (Writer out = Terminal.writerFor(FileDescriptor.out)) {
      switch (table) {
        case DISTANCES -> DistanceTable.write(directory.root(), results, out);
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
