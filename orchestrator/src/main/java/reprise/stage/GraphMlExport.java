package reprise.stage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import reprise.graph.GraphMlWriter;
import reprise.storage.Folders;
import reprise.storage.Parallel;
import reprise.storage.Publication;
import reprise.store.CellInventory;
import reprise.store.Inventory;
import reprise.store.ResultsDirectory;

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
      written +=
          Parallel.map(
                  RunFolders.of(cell),
                  run -> {
                    Path file =
                        folder
                            .resolve(cell.cell().id())
                            .resolve(String.format(Locale.ROOT, "run%03d", run.number()))
                            .resolve(RunFolders.GRAPHML);
                    Publication.file(
                        file, draft -> GraphMlWriter.write(run.file().readDetailed(), draft));
                    return file;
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
