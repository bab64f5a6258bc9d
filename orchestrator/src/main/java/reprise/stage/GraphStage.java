package reprise.stage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import reprise.comparison.ComparedRun;
import reprise.graph.GraphFile;
import reprise.graph.RunFile;
import reprise.graph.RunGraph;
import reprise.storage.DamagedFileException;
import reprise.storage.Parallel;
import reprise.store.CellFolder;
import reprise.store.CellInventory;

/** Builds the graphs that a cell's runs lack. */
final class GraphStage {
  private final CellFolder cell;
  private final Consumer<String> notices;

  private GraphStage(CellFolder cell, Consumer<String> notices) {
    this.cell = cell;
    this.notices = notices;
  }

  /**
   * Leaves out runs whose traces are damaged. Jobs that work side by side start at different shares
   * of the runs.
   */
  static List<ComparedRun> complete(CellInventory cell, double start, Consumer<String> notices)
      throws IOException {
    var stage = new GraphStage(cell.progress().folder(), notices);
    List<CellInventory.Run> runs = new ArrayList<>(cell.runs());
    Collections.rotate(
        runs, (int) (-start * runs.size() / Runtime.getRuntime().availableProcessors()));
    return Parallel.map(runs, run -> stage.graphOf(run.number())).stream()
        .flatMap(Optional::stream)
        .sorted(Comparator.comparingInt(ComparedRun::number))
        .toList();
  }

  private Optional<ComparedRun> graphOf(int run) throws IOException {
    Path file = cell.run(run).resolve(CellFolder.GRAPH);
    RunFile trace = RunFolders.traceOf(cell, run);
    try {
      if (Files.exists(file)) {
        return Optional.of(new ComparedRun(run, GraphFile.readExecution(file), file, trace));
      }
    } catch (DamagedFileException e) {
      notices.accept(e.getMessage() + ". It is built again.");
    }
    try {
      RunGraph graph = trace.read();
      GraphFile.publish(file, graph);
      return Optional.of(new ComparedRun(run, graph.execution(), file, trace));
    } catch (DamagedFileException e) {
      notices.accept(e.getMessage() + ". The run has to be traced again.");
      cell.setAside(cell.run(run));
      return Optional.empty();
    }
  }
}
