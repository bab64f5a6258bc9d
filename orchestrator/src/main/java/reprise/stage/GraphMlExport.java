package reprise.stage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import reprise.directory.CellFolder;
import reprise.directory.CellInventory;
import reprise.directory.FailedRun;
import reprise.directory.Inventory;
import reprise.directory.ResultsDirectory;
import reprise.files.Folders;
import reprise.files.Publication;
import reprise.graph.GraphMlWriter;
import reprise.graph.RunFile;
import reprise.parallel.Parallel;

/**
 * Writes a campaign's event graphs as ANACIN-X lays them out: {@code
 * CELL/run001/event_graph.graphml}.
 */
public final class GraphMlExport {
  private GraphMlExport() {}

  /** Returns how many graphs there were. */
  public static int write(ResultsDirectory directory, Path folder) throws IOException {
    int written = 0;
    for (CellInventory cell :
        Inventory.read(directory, directory.latestLaunch().orElseThrow().intent()).cells()) {
      Path own = folder.resolve(cell.cell().id());
      Map<Path, RunFile> graphs = new LinkedHashMap<>();
      RunFolders.of(cell)
          .forEach(
              run ->
                  graphs.put(
                      own.resolve(String.format(Locale.ROOT, "run%03d", run.number())),
                      run.file()));
      for (CellFolder.FailedAttempt attempt : cell.progress().attempts()) {
        // Named so that no reader takes them for finished runs.
        new FailedRun(attempt.run(), attempt.folder(), "")
            .trace()
            .filter(trace -> Files.isRegularFile(trace.path()))
            .ifPresent(trace -> graphs.put(own.resolve("failed-" + attempt.name()), trace));
      }
      written +=
          Parallel.map(
                  List.copyOf(graphs.entrySet()),
                  graph -> {
                    Publication.file(
                        graph.getKey().resolve(RunFolders.GRAPHML),
                        draft -> GraphMlWriter.write(graph.getValue().readDetailed(), draft));
                    return graph;
                  })
              .size();
    }
    return written;
  }

  /** Removes an earlier export's graphs, and none of what its user has put beside them. */
  public static void removeFrom(Path folder) throws IOException {
    for (String cell : Folders.names(folder)) {
      for (String run :
          Files.isDirectory(folder.resolve(cell))
              ? Folders.names(folder.resolve(cell))
              : List.<String>of()) {
        Path own = folder.resolve(cell).resolve(run);
        if (Files.isDirectory(own)
            && Files.deleteIfExists(own.resolve(RunFolders.GRAPHML))
            && Folders.names(own).isEmpty()) {
          Files.delete(own);
        }
      }
    }
  }
}
