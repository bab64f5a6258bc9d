package reprise.stage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import reprise.report.Numbers;
import reprise.results.CellResult;
import reprise.results.Failure;
import reprise.scheduler.Schedulers;
import reprise.store.CellFolder;
import reprise.store.CellInventory;
import reprise.store.CellProgress;
import reprise.store.LaunchFolder;
import reprise.store.ResultsDirectory;
import reprise.store.RunRecord;

/** Says what a cell's attempts mean for its verdict, and what its reader should know of them. */
final class AttemptReview {
  private static final int MOST_EXAMPLES = 5;

  private AttemptReview() {}

  static CellResult.Attempts of(CellInventory cell, Map<Integer, String> schedulerOfLaunch)
      throws IOException {
    List<CellFolder.FailedAttempt> attempts = cell.progress().attempts();
    int firstSuccess = cell.runs().stream().mapToInt(run -> run.record().launch()).min().orElse(0);
    long longestMillis =
        cell.runs().stream().mapToLong(run -> run.record().elapsedMicros() / 1000).max().orElse(0);
    // Where everything failed until some launch, the set-up was wrong and has been mended.
    boolean wasMended =
        attempts.stream().filter(attempt -> attempt.launch() < firstSuccess).count()
            >= Math.min(cell.cell().runs(), CellProgress.FAILURES_THAT_STOP_A_CELL);

    int telling = 0;
    List<Failure> examples = new ArrayList<>();
    for (CellFolder.FailedAttempt attempt : attempts) {
      RunRecord record = attempt.record();
      boolean hadTooLittleTime =
          record.timedOut()
              && record.timeoutMillis() < longestMillis
              && record.timeoutMillis() != cell.cell().recipe().timeoutMillis();
      telling += hadTooLittleTime || (wasMended && attempt.launch() < firstSuccess) ? 0 : 1;
      if (examples.size() < MOST_EXAMPLES) {
        examples.add(attempt.describe(cell.cell().id()));
      }
    }
    List<String> notes = notes(cell, schedulerOfLaunch);
    if (telling < attempts.size()) {
      notes.add(
          "The verdict leaves out "
              + Numbers.counted(attempts.size() - telling, "failed attempt")
              + " from before any run could finish, or with less time than finished runs took.");
    }
    return new CellResult.Attempts(attempts.size(), telling, examples, notes);
  }

  private static List<String> notes(CellInventory cell, Map<Integer, String> schedulerOfLaunch) {
    List<String> notes = new ArrayList<>();
    if (cell.progress().stoppedEarly()) {
      notes.add("The first runs all failed, so the rest were left out.");
    }
    if (cell.runs().stream().anyMatch(run -> run.record().ranOutOfRoom())) {
      notes.add("With --retry-failed, the runs whose traces ran out of room are traced again.");
    }
    int nodes = cell.cell().shape().nodes();
    if (nodes > 1
        && cell.runs().stream()
            .anyMatch(
                run -> Schedulers.LOCAL.equals(schedulerOfLaunch.get(run.record().launch())))) {
      notes.add("Local runs used one node, not " + nodes + ".");
    }
    noteVariety(cell, "CPU models", RunRecord::cpu, notes);
    noteVariety(cell, "launchers", RunRecord::launcher, notes);
    return notes;
  }

  private static void noteVariety(
      CellInventory cell, String what, Function<RunRecord, String> field, List<String> notes) {
    List<String> values = distinct(cell, field);
    if (values.size() > 1) {
      notes.add("The runs span several " + what + ": " + String.join(", ", values) + ".");
    }
  }

  static List<String> distinct(CellInventory cell, Function<RunRecord, String> field) {
    return cell.runs().stream()
        .map(CellInventory.Run::record)
        .map(field)
        .distinct()
        .sorted()
        .toList();
  }

  static Map<Integer, String> schedulers(ResultsDirectory directory) throws IOException {
    Map<Integer, String> byLaunch = new HashMap<>();
    for (LaunchFolder folder : directory.launches()) {
      byLaunch.put(folder.number(), folder.launch().scheduler());
    }
    return byLaunch;
  }
}
