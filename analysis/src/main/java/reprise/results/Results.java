package reprise.results;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import reprise.files.Json;

/**
 * The record that {@code results.json} holds and every report is drawn from.
 *
 * @param citation the publication that the campaign repeats; empty for none
 * @param trial the settings by which it departs from that
 */
public record Results(
    int format, String name, String citation, List<String> trial, List<CellResult> cells) {
  public static final int FORMAT = 1;
  public static final String FILE = "results.json";

  public static Results of(String name, List<CellResult> cells) {
    return new Results(FORMAT, name, "", List.of(), cells);
  }

  public static Results read(Path folder) throws IOException {
    return Json.read(folder.resolve(FILE), Results.class, FORMAT);
  }

  public boolean lacksRuns() {
    return cells.stream().anyMatch(cell -> cell.runs() < cell.plannedRuns());
  }

  public boolean breaksExpectation() {
    return cells.stream().anyMatch(CellResult::breaksExpectation);
  }

  public List<CellResult> worstFirst() {
    return cells.stream().sorted(Comparator.comparing(Standing::of)).toList();
  }
}
