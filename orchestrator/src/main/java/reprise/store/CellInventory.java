package reprise.store;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import reprise.comparison.Comparison;
import reprise.comparison.DistanceFile;
import reprise.comparison.SliceShelf;
import reprise.comparison.Views;
import reprise.graph.Hash;
import reprise.manifest.Intent;
import reprise.manifest.PlannedCell;
import reprise.results.Measurements;
import reprise.storage.DamagedFileException;
import reprise.storage.Fingerprint;
import reprise.storage.Json;
import reprise.storage.Parallel;

/**
 * A cell's runs with their records. A damaged run is not counted as finished.
 *
 * @param comparison where the comparison of exactly these runs is, or will be
 */
public record CellInventory(
    CellProgress progress, List<Run> runs, List<Damage> damage, Path comparison) {
  /** A finished run. {@code graphBytes} is 0 until its graph is built. */
  public record Run(int number, RunRecord record, long graphBytes) {}

  /** A run that must be traced again, and why. */
  public record Damage(int run, Path folder, String message) {}

  public static CellInventory read(ResultsDirectory directory, Intent intent, PlannedCell cell)
      throws IOException {
    CellProgress progress = CellProgress.read(directory, intent, cell);
    List<Run> runs = new ArrayList<>();
    List<Damage> damage = new ArrayList<>();
    List<Damage> ofFinished = Collections.synchronizedList(new ArrayList<>());
    Parallel.map(
            progress.finished().stream().boxed().toList(),
            number -> {
              try {
                return Optional.of(readRun(progress.folder(), number));
              } catch (DamagedFileException e) {
                ofFinished.add(
                    new Damage(
                        number, progress.folder().run(number), String.valueOf(e.getMessage())));
                return Optional.<Run>empty();
              }
            })
        .forEach(run -> run.ifPresent(runs::add));
    ofFinished.stream().sorted(Comparator.comparingInt(Damage::run)).forEach(damage::add);
    damage.forEach(run -> progress.finished().clear(run.run()));
    for (CellFolder.FailedAttempt attempt : List.copyOf(progress.attempts())) {
      try {
        attempt.record();
      } catch (DamagedFileException e) {
        damage.add(new Damage(attempt.run(), attempt.folder(), String.valueOf(e.getMessage())));
        progress.attempts().remove(attempt);
      }
    }

    String key =
        Fingerprint.of(
            Comparison.FORMAT,
            Json.text(intent.comparisonOf(cell)),
            Json.text(cell.recipe().observation().metrics()),
            cell.recipe().observation().outputs(),
            runs.stream()
                .mapToLong(
                    run -> Hash.of(run.number(), run.record().startedMicros(), run.graphBytes()))
                .sum());
    return new CellInventory(progress, runs, damage, progress.folder().comparisons().resolve(key));
  }

  /** Sizes show a file that was cut off, at the price of no reading. */
  private static Run readRun(CellFolder cell, int number) throws IOException {
    Path folder = cell.run(number);
    RunRecord record = RunRecord.read(folder);
    Path trace = folder.resolve(CellFolder.TRACE);
    if (record.traceBytes() == 0) {
      return new Run(number, record, 0);
    }
    long size = trace.toFile().length();
    if (size != record.traceBytes()) {
      throw new DamagedFileException(
          trace, "it has " + size + " of its " + record.traceBytes() + " bytes");
    }
    return new Run(number, record, folder.resolve(CellFolder.GRAPH).toFile().length());
  }

  public PlannedCell cell() {
    return progress.cell();
  }

  public SliceShelf shelf() {
    return new SliceShelf(
        progress.folder().path().resolve("attempts").resolve("slices-" + comparison.getFileName()));
  }

  public boolean isCompared() throws IOException {
    try {
      return DistanceFile.isComplete(comparison.resolve(DistanceFile.NAME))
          && Json.isComplete(comparison.resolve(Views.FILE))
          && Json.isComplete(comparison.resolve(Measurements.FILE))
          && Comparison.read(comparison).runs() == runs.size();
    } catch (DamagedFileException | NoSuchFileException e) {
      return false;
    }
  }

  /** Moves damaged runs away, unless they have been traced again since they were looked at. */
  public void setDamageAside() throws IOException {
    for (Damage run : damage) {
      try {
        RunRecord.read(run.folder());
        readRun(progress.folder(), run.run());
      } catch (DamagedFileException e) {
        progress.folder().setAside(run.folder());
      }
    }
  }
}
