package reprise.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import reprise.manifest.Intent;
import reprise.manifest.Origin;
import reprise.manifest.Recipe;
import reprise.results.CellResult;
import reprise.results.Results;
import reprise.storage.Folders;
import reprise.storage.Publication;

/** Removes what the latest launch and the shown report no longer need. It keeps to the store. */
public final class Cleaner {
  /** What was removed. */
  public record Removed(int cells, long bytes) {}

  private final ResultsDirectory directory;
  private final Set<Path> needed = new HashSet<>();
  private long bytes;

  private Cleaner(ResultsDirectory directory) {
    this.directory = directory;
  }

  /** The caller has made sure that no job is alive. */
  public static Removed clean(ResultsDirectory directory) throws IOException {
    var cleaner = new Cleaner(directory);
    cleaner.keep(directory.latestLaunch().orElseThrow());
    var shown = new ShownReport(directory);
    Optional<LaunchFolder> reported = shown.launchOfNewest();
    if (reported.isPresent()) {
      cleaner.keep(reported.get());
      Path report = reported.get().reportLink().toRealPath();
      cleaner.needed.add(report);
      Results.read(report).cells().stream()
          .map(CellResult::data)
          .filter(Objects::nonNull)
          .map(directory::resolve)
          .forEach(cleaner.needed::add);
    }
    return cleaner.sweep();
  }

  private void keep(LaunchFolder launch) throws IOException {
    Intent intent = launch.intent();
    needed.add(directory.resolve(launch.launch().tools()));
    keepFolderOf(intent.origin().campaign());
    intent.origin().files().stream()
        .map(Origin.File::copy)
        .filter(copy -> !copy.isEmpty())
        .forEach(copy -> needed.add(directory.root().resolve(Path.of(copy).subpath(0, 3))));
    intent.steps().forEach(step -> keepFolderOf(step.inputs()));
    for (CellInventory cell : Inventory.read(directory, intent).cells()) {
      needed.add(cell.progress().folder().path());
      needed.add(cell.comparison());
      cell.cell().steps().forEach(step -> keepFolderOf(step.inputs()));
      Recipe recipe = cell.cell().recipe();
      Stream.of(
              recipe.executable(),
              recipe.tracer() == null ? "" : recipe.tracer().library(),
              recipe.files().inputs(),
              recipe.files().stdin())
          .forEach(this::keepFolderOf);
    }
  }

  private void keepFolderOf(String file) {
    needed.add(requireNonNull(directory.resolve(file).getParent()));
  }

  private Removed sweep() throws IOException {
    Path cells = directory.resolve(ResultsDirectory.CELLS);
    int removedCells = sweep(cells);
    for (String name : Folders.names(cells)) {
      sweep(new CellFolder(cells.resolve(name)).comparisons());
      remove(cells.resolve(name).resolve("attempts"));
      remove(cells.resolve(name).resolve("damaged"));
    }
    for (String shelf :
        List.of(
            ResultsDirectory.INPUTS,
            ResultsDirectory.BUILDS,
            ResultsDirectory.TOOLS,
            ResultsDirectory.REPORTS)) {
      sweep(directory.resolve(shelf));
    }
    return new Removed(removedCells, bytes);
  }

  private int sweep(Path shelf) throws IOException {
    int removed = 0;
    for (String name : Folders.names(shelf)) {
      boolean isOurs = name.matches("\\p{XDigit}{20}") || name.startsWith(Publication.DRAFT_PREFIX);
      if (isOurs && !needed.contains(shelf.resolve(name))) {
        remove(shelf.resolve(name));
        removed++;
      }
    }
    return removed;
  }

  /** Renamed first, so that an interrupted clean leaves no half of a cell to be taken for whole. */
  private void remove(Path folder) throws IOException {
    if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    Path doomed =
        Files.move(
            folder,
            directory
                .resolve(ResultsDirectory.CELLS)
                .resolve(Publication.DRAFT_PREFIX + UUID.randomUUID()));
    try (Stream<Path> files =
        Files.find(doomed, Integer.MAX_VALUE, (path, attributes) -> attributes.isRegularFile())) {
      bytes += files.mapToLong(file -> file.toFile().length()).sum();
    }
    Folders.delete(doomed);
  }
}
