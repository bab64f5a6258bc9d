package reprise.stage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import reprise.directory.CellFolder;
import reprise.directory.CellInventory;
import reprise.directory.RunRecord;
import reprise.factor.FactorRecord;
import reprise.manifest.Linkage;
import reprise.manifest.Recipe;

/** What keeps runs that need not start MPI from being called deterministic, though they agree. */
final class BlindSpots {
  private BlindSpots() {}

  static List<String> in(CellInventory cell) throws IOException {
    Recipe recipe = cell.cell().recipe();
    if (!recipe.mayLackMpi() || cell.runs().isEmpty()) {
      return List.of();
    }
    if (startsMpiOnlySometimes(cell)) {
      return List.of("some runs started MPI and others did not");
    }
    if (cell.isTraced()) {
      return List.of();
    }
    if (recipe.recorder() == null) {
      return List.of("without a C compiler, the clock and random bytes could not be recorded");
    }
    Optional<FactorRecord> record =
        FactorRecord.read(cell.progress().folder().run(cell.runs().get(0).number()));
    if (record.isEmpty()) {
      return List.of("the runs have no record of their clock and random bytes that you can read");
    }
    return recipe.guard().linkage() == Linkage.STATIC || record.get().missesProgram()
        ? List.of(
            "a statically linked program ran, whose clock and random bytes cannot be seen or"
                + " varied")
        : List.of();
  }

  private static boolean startsMpiOnlySometimes(CellInventory cell) throws IOException {
    CellFolder folder = cell.progress().folder();
    List<RunRecord> records =
        new ArrayList<>(cell.runs().stream().map(CellInventory.Run::record).toList());
    for (String name : cell.followUps()) {
      records.add(RunRecord.read(folder.followUps().run(name)));
    }
    return records.stream()
            .filter(record -> record.outcome() == RunRecord.Outcome.FINISHED)
            .map(record -> record.traceBytes() > 0)
            .distinct()
            .count()
        > 1;
  }
}
