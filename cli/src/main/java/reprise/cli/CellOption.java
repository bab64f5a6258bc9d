package reprise.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import reprise.files.BadInputException;
import reprise.results.CellResult;
import reprise.results.Results;
import reprise.text.Numbers;
import reprise.text.Spelling;

/** The option of the commands that may act on one cell. */
final class CellOption {
  @Option(names = "--cell", paramLabel = "ID", description = "The cell, where there are several.")
  private @Nullable String id;

  boolean isGiven() {
    return id != null;
  }

  /** The named cell, or else all. */
  List<String> among(List<String> ids) {
    if (id != null && !ids.contains(id)) {
      throw new BadInputException("there is no cell '" + id + "'" + Spelling.advice(id, ids));
    }
    return id == null ? ids : List.of(id);
  }

  String oneOf(List<String> ids) {
    List<String> chosen = among(ids);
    if (chosen.size() > 1) {
      throw new BadInputException("name a cell with --cell: " + Numbers.firstOf(ids, 10, ", "));
    }
    return chosen.get(0);
  }

  List<CellResult> in(Results results) {
    List<String> chosen = among(results.cells().stream().map(CellResult::id).toList());
    return id == null
        ? results.cells()
        : results.cells().stream().filter(cell -> chosen.contains(cell.id())).toList();
  }
}
