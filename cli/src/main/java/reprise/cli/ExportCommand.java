package reprise.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reprise.directory.ResultsDirectory;
import reprise.directory.ShownReport;
import reprise.files.BadInputException;
import reprise.files.Folders;
import reprise.graph.IndexedRun;
import reprise.report.CellTable;
import reprise.report.JunitReport;
import reprise.report.Tables;
import reprise.rerun.RecordedRun;
import reprise.results.CellResult;
import reprise.results.Results;
import reprise.stage.GraphMlExport;
import reprise.stage.Sharing;
import reprise.text.Numbers;
import reprise.timeline.RunChoice;
import reprise.toolchain.Otf2Writer;
import reprise.viewer.PerfettoTrace;

@Command(
    name = "export",
    description = "Prints a table of the results as CSV, or writes runs for other tools.",
    footer = {"", "Example: reprise export results/study distances > distances.csv"})
final class ExportCommand implements Callable<Integer> {
  enum Table {
    DISTANCES,
    RUNS,
    PROFILE,
    CELLS,
    JUNIT,
    GRAPHML,
    PERFETTO,
    OTF2
  }

  @Mixin private DirectoryArgument argument = new DirectoryArgument();

  @Parameters(
      index = "1",
      paramLabel = "distances|runs|profile|cells|junit|graphml|perfetto|otf2",
      description =
          "Distances between runs; times, metrics and digests of each run; the use of MPI; means"
              + " for each cell; tests for a CI; each run's graph; or one run for a trace viewer.")
  private Table table = Table.DISTANCES;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FOLDER",
      description =
          "Where GraphML or OTF2 goes: a new or empty folder. Default: under DIR, replacing the"
              + " last export.")
  private @Nullable Path folder;

  @Mixin private CellOption cell = new CellOption();

  @Option(
      names = "--run",
      paramLabel = "N",
      description = "The run for a trace viewer. Default: 1.")
  private @Nullable Integer run;

  @Override
  public Integer call() throws IOException {
    if (table != Table.PERFETTO && table != Table.OTF2 && (run != null || cell.isGiven())) {
      throw new BadInputException(
          "--cell and --run go with perfetto and otf2; the others have all runs");
    }
    if (table != Table.GRAPHML && table != Table.OTF2 && folder != null) {
      throw new BadInputException(
          "this goes to standard output; write > " + folder + " in place of -o");
    }
    if (folder != null && !Folders.names(folder).isEmpty()) {
      throw new BadInputException(folder + " is not empty; give -o a new or empty folder");
    }
    switch (table) {
      case GRAPHML -> writeGraphs(argument.openLaunched());
      case OTF2 -> writeOtf2(ResultsDirectory.open(argument.path));
      default -> printTable();
    }
    return ExitCode.DONE;
  }

  private RecordedRun chosenRun(ResultsDirectory directory) throws IOException {
    List<String> ids =
        new ShownReport(directory).results().cells().stream().map(CellResult::id).toList();
    return RecordedRun.numbered(directory.root(), cell.oneOf(ids), requireNonNullElse(run, 1));
  }

  private void writeOtf2(ResultsDirectory directory) throws IOException {
    RecordedRun chosen = chosenRun(directory);
    var writer = new Otf2Writer(Terminal::say);
    IndexedRun events = chosen.requireTrace().index();
    Path target =
        requireNonNullElse(
            folder,
            directory
                .resolve("otf2")
                .resolve(chosen.cell())
                .resolve(RunChoice.folderOf(chosen.number())));
    for (String own : List.of("traces", "traces.def", "traces.otf2")) {
      Folders.delete(target.resolve(own));
    }
    writer.write(events, target);
    Terminal.OUT.println("Wrote " + Terminal.shown(target.resolve("traces.otf2")));
  }

  /** Graphs of an earlier export must not be taken for runs of this one. */
  private void writeGraphs(ResultsDirectory directory) throws IOException {
    Path target = requireNonNullElse(folder, directory.resolve("graphml"));
    if (folder == null) {
      GraphMlExport.removeFrom(target);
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
    Results stored = new ShownReport(directory).results();
    Sharing sharing = Sharing.ofShownReport(directory);
    Results results = sharing.shareable(stored, Results.class);
    try (Writer out = Terminal.writerFor(FileDescriptor.out)) {
      var tables = new Tables(directory.root(), results, out);
      switch (table) {
        case DISTANCES -> tables.distances();
        case RUNS -> tables.runs(sharing::shareable);
        case CELLS -> CellTable.write(results.cells(), out);
        case JUNIT -> JunitReport.write(results, out);
        case PERFETTO -> PerfettoTrace.write(chosenRun(directory).requireTrace().index(), out);
        default -> tables.profile();
      }
    } catch (IOException e) {
      // A reader such as head may stop early.
      if (!"Broken pipe".equals(e.getMessage())) {
        throw e;
      }
    }
  }
}
