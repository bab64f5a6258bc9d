package reprise.rerun;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import reprise.criteria.Comparers;
import reprise.directory.RunOutputs;
import reprise.directory.RunRecord;
import reprise.factor.Factor;
import reprise.factor.FactorRecord;
import reprise.manifest.PlannedCell;
import reprise.output.Differences;
import reprise.output.Stretch;
import reprise.text.Numbers;

/** Whether a replay that has finished gave the output of its run, and if not, what varied. */
public record ReplayReview(boolean hasVaried, List<String> sentences) {
  private static final int DIFFERENCES_SHOWN = 3;

  public static ReplayReview of(PlannedCell cell, RecordedRun run, Path replay) throws IOException {
    Optional<RunRecord> record = run.record();
    if (record.isEmpty()) {
      List<String> sentences =
          new ArrayList<>(
              List.of(
                  "Its output was not compared, since the archive lacks that of "
                      + run.name()
                      + "."));
      List<String> unheld = factorsNotHeld(run, replay);
      if (!unheld.isEmpty()) {
        sentences.add("It did not get the recorded " + String.join(", or ", unheld) + ".");
      }
      return new ReplayReview(false, sentences);
    }
    if (record.get().outcome() != RunRecord.Outcome.FINISHED) {
      return new ReplayReview(false, List.of());
    }
    Differences found =
        Comparers.of(cell)
            .compare(RunOutputs.of(run.folder()), RunOutputs.of(replay), Stretch.NONE);
    List<String> differences = new ArrayList<>();
    found
        .found()
        .values()
        .forEach(place -> differences.add(place.describe(UnaryOperator.identity())));
    found.stamped().values().forEach(place -> differences.add(place.describe()));
    if (differences.isEmpty()) {
      return new ReplayReview(false, List.of("Its output is that of " + run.name() + "."));
    }
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "Its output is not that of "
            + run.name()
            + ", at "
            + Numbers.counted(differences.size(), "place")
            + ":");
    differences.stream().limit(DIFFERENCES_SHOWN).forEach(how -> sentences.add("  " + how));
    if (!found.found().isEmpty()) {
      sentences.add(why(run, replay));
    }
    return new ReplayReview(true, sentences);
  }

  private static String why(RecordedRun run, Path replay) throws IOException {
    Optional<FactorRecord> recorded = FactorRecord.read(run.folder());
    if (recorded.isEmpty()) {
      return "That run has no record of its clock and random bytes that you can read.";
    }
    if (recorded.get().isCut()) {
      return "That run took more from outside than its record can hold.";
    }
    List<String> unheld = factorsNotHeld(run, replay);
    return unheld.isEmpty()
        ? "It got all that was recorded. A replay does not hold the order of threads, addresses,"
            + " unset memory or the cycle counter."
        : "It did not take the recorded " + String.join(", or ", unheld) + " as that run did.";
  }

  private static List<String> factorsNotHeld(RecordedRun run, Path replay) throws IOException {
    Optional<FactorRecord> recorded = FactorRecord.read(run.folder());
    List<String> unheld = new ArrayList<>();
    for (FactorRecord taken : FactorRecord.read(replay).stream().toList()) {
      for (Factor factor : Factor.RECORDED) {
        if (taken.takes(factor)
            && (recorded.isEmpty() || !taken.agreesWith(recorded.get(), factor))) {
          unheld.add(factor.held());
        }
      }
    }
    return unheld;
  }
}
