package reprise.stage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import reprise.directory.CellInventory;
import reprise.directory.LaunchSecrets;
import reprise.directory.ResultsDirectory;
import reprise.files.TextFiles;
import reprise.manifest.Intent;
import reprise.manifest.PlannedCell;
import reprise.parallel.Memo;
import reprise.results.CellResult;
import reprise.results.Invocation;
import reprise.results.Published;
import reprise.reuse.UsedFiles;
import reprise.secret.Mask;
import reprise.secret.Secrets;

/** What a cell's results must not show: the launches' secrets, and those in files that it read. */
final class CellSecrets {
  private static final int MOST_INPUTS = 50;
  private static final long LARGEST_FILE = 64 << 10;

  private final ResultsDirectory directory;
  private final Intent intent;
  private final Secrets ofLaunches;
  private final Memo<String, Secrets> ofCells = new Memo<>();
  private final Memo<Path, List<Mask>> ofFiles = new Memo<>();

  CellSecrets(ResultsDirectory directory, Intent intent) throws IOException {
    this.directory = directory;
    this.intent = intent;
    ofLaunches = LaunchSecrets.of(directory, intent);
  }

  Secrets ofLaunches() {
    return ofLaunches;
  }

  Secrets of(CellInventory cell) throws IOException {
    return ofCells.get(cell.cell().fingerprint(), unused -> ofLaunches.and(inFilesOf(cell.cell())));
  }

  CellResult.Subject shareable(CellResult.Subject subject, Published published) {
    return new CellResult.Subject(
        subject.id(),
        subject.experiment(),
        ofLaunches.hideInValues(subject.parameters()),
        subject.scalesWeakly(),
        subject.plannedRuns(),
        subject.expect(),
        subject.allow(),
        subject.tolerance(),
        published);
  }

  /** What the cell ran, as its user would type it in the campaign's folder. */
  Invocation invocationOf(CellInventory cell) throws IOException {
    PlannedCell planned = cell.cell();
    Path folder = Path.of(intent.origin().folder());
    Secrets secrets = of(cell);
    List<String> inputs =
        UsedFiles.of(directory, intent.of(List.of(planned))).stream()
            .filter(
                file ->
                    !file.isFolder() && !file.path().equals(Path.of(planned.recipe().executable())))
            .map(
                file ->
                    (file.path().startsWith(folder) ? folder.relativize(file.path()) : file.path())
                        .toString())
            .limit(MOST_INPUTS)
            .map(secrets::hideInOutput)
            .toList();
    return new Invocation(secrets.hideInOutput(CommandText.of(planned, intent)), inputs);
  }

  private List<Mask> inFilesOf(PlannedCell cell) throws IOException {
    List<Mask> masks = new ArrayList<>();
    for (UsedFiles.File file : UsedFiles.of(directory, intent.of(List.of(cell)))) {
      if (Files.isRegularFile(file.source())
          && Files.isReadable(file.source())
          && Files.size(file.source()) <= LARGEST_FILE) {
        masks.addAll(
            ofFiles.get(file.source(), source -> ofLaunches.masksFor(TextFiles.read(source))));
      }
    }
    return masks;
  }
}
