package reprise.launch;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import reprise.directory.CellInventory;
import reprise.directory.Inventory;
import reprise.text.Numbers;

/**
 * How far a typed line without {@code --runs} goes on after its first answer. More runs can show
 * what is rare, but nobody should wait long for them.
 *
 * @param runs of each cell, with those that have been made
 */
public record MoreRuns(int runs, double seconds) {
  public static final int FIRST = 2;
  private static final int MOST = 10;
  private static final double WITHIN_SECONDS = 60;

  /** Empty unless all has gone well so far, and another run of each cell fits. */
  public static Optional<MoreRuns> after(Inventory inventory, Duration taken) throws IOException {
    if (!inventory.isSettled()
        || inventory.cells().stream().allMatch(cell -> cell.runs().isEmpty())) {
      return Optional.empty();
    }
    long executions = inventory.followUpsMade();
    for (CellInventory cell : inventory.cells()) {
      executions += cell.runs().size() + cell.progress().attempts().size();
    }
    return within(taken.toMillis() / 1000.0, executions, inventory.cells().size());
  }

  /** A further run is taken to cost what each execution has so far, with its analysis. */
  static Optional<MoreRuns> within(double secondsTaken, long executions, int cells) {
    double ofEachCell = secondsTaken / (double) executions * cells;
    int more = (int) Math.min(MOST - FIRST, (WITHIN_SECONDS - secondsTaken) / ofEachCell);
    return more > 0 ? Optional.of(new MoreRuns(FIRST + more, more * ofEachCell)) : Optional.empty();
  }

  public String announcement() {
    return "Going on to "
        + runs
        + " runs, which will take at most about "
        + Numbers.roughly(seconds)
        + ".";
  }
}
