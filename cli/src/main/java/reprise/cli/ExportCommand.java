package reprise.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reprise.report.Numbers;
import reprise.report.Tables;
import reprise.results.Results;
import reprise.stage.GraphMlExport;
import reprise.storage.BadInputException;
import reprise.storage.Folders;
import reprise.store.ResultsDirectory;
import reprise.store.ShownReport;

@Command(
    name = "export",
    description = "Prints a table of the results as CSV, or writes the event graphs.",
    footer = {"", "Example: reprise export results/study distances > distances.csv"})
final class ExportCommand implements Callable<Integer> {
  enum Table {
    DISTANCES,
    RUNS,
    PROFILE,
    GRAPHML
  }

  @Mixin private DirectoryArgument argument = new DirectoryArgument();

  @Parameters(
      index = "1",
      paramLabel = "distances|runs|profile|graphml",
      description =
          "Distances between runs; times, metrics and digests of each run; the use of MPI; or a"
              + " file for each run.")
  private Table table = Table.DISTANCES;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FOLDER",
      description =
          "Where the GraphML goes: a new or empty folder. Default: DIR/graphml, which is replaced.")
  private @Nullable Path folder;

  @Override
  public Integer call() throws IOException {
    if (table == Table.GRAPHML) {
      writeGraphs(argument.openLaunched());
    } else if (folder == null) {
      printTable();
    } else {
      throw new BadInputException(
          "tables go to standard output; write > " + folder + " in place of -o");
    }
    return ExitCode.DONE;
  }

  /** Graphs of an earlier export must not be taken for runs of this one. */
  private void writeGraphs(ResultsDirectory directory) throws IOException {
    Path target = requireNonNullElse(folder, directory.resolve("graphml"));
    if (folder == null) {
      GraphMlExport.removeFrom(target);
    } else if (!Folders.names(folder).isEmpty()) {
      throw new BadInputException(folder + " is not empty; give -o a new or empty folder");
    }
    int graphs = GraphMlExport.write(directory, target);
    Terminal.OUT.println(
        graphs == 0
            ? "No run has a trace."
            : "Wrote "
                + Numbers.counted(graphs, "graph")
                + " to "
                + Terminal.shown(target)
                + "/CELL/runNNN/event_graph.graphml");
  }

  private void printTable() throws IOException {
    ResultsDirectory directory = ResultsDirectory.open(argument.path);
    Results results = new ShownReport(directory).results();
    try (Writer out = Terminal.writerFor(FileDescriptor.out)) {
      var tables = new Tables(directory.root(), results, out);
      if (table == Table.DISTANCES) {
        tables.distances();
      } else if (table == Table.RUNS) {
        tables.runs();
      } else {
        tables.profile();
      }
    } catch (IOException e) {
      // A reader such as head may stop early.
      if (!"Broken pipe".equals(e.getMessage())) {
        throw e;
      }
    }
  }
}
