package reprise.archive;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import reprise.comparison.Estimate;
import reprise.report.Findings;
import reprise.results.CellResult;
import reprise.results.Results;
import reprise.results.Verdict;
import reprise.study.Measure;
import reprise.study.Reading;
import reprise.text.Numbers;

/** What has become worse from one outcome to the next. */
public final class Regressions {
  /** Of calling any cell slower that is not. All cells share it. */
  private static final double RISK = 0.05;

  private static final List<Verdict> BEST_FIRST =
      List.of(Verdict.DETERMINISTIC, Verdict.UNKNOWN, Verdict.NONDETERMINISTIC);

  private Regressions() {}

  /** {@code margin} is the share by which a run may become slower. Returns a sentence for each. */
  public static List<String> between(Results before, Results after, double margin) {
    Map<String, CellResult> later = Changes.byId(after);
    List<String> found = new ArrayList<>();
    for (CellResult a : before.cells()) {
      CellResult b = later.get(a.id());
      Stream<String> worse =
          b == null
              ? Stream.of("It is missing, so nothing could be checked.")
              : Stream.concat(
                  inFindings(a, b).stream(),
                  inTime(a, b, margin, RISK / before.cells().size()).stream());
      worse.forEach(sentence -> found.add((a.id() + ": " + sentence).replaceAll("\\p{Cc}", " ")));
    }
    return found;
  }

  private static List<String> inFindings(CellResult a, CellResult b) {
    List<String> found = new ArrayList<>();
    if (BEST_FIRST.indexOf(b.verdict()) > BEST_FIRST.indexOf(a.verdict())) {
      found.add(
          "The verdict was "
              + Findings.word(a.verdict())
              + ", and is "
              + Findings.word(b.verdict())
              + ".");
    }
    if (a.runs() >= a.plannedRuns() && b.runs() < b.plannedRuns()) {
      found.add(
          "Only " + b.runs() + " of " + Numbers.counted(b.plannedRuns(), "run") + " finished.");
    }
    // Untraced runs had no sources, whatever their program did.
    if (a.wasTraced() || CellChanges.tellsSourcesWithoutMpi(a)) {
      CellChanges.newSources(a, b).forEach(place -> found.add("New source: " + place + "."));
    }
    return found;
  }

  private static Optional<String> inTime(CellResult a, CellResult b, double margin, double risk) {
    Optional<Estimate> before = Measure.SECONDS.in(a).map(Reading::estimate);
    Optional<Estimate> after = Measure.SECONDS.in(b).map(Reading::estimate);
    if (before.isEmpty()
        || after.isEmpty()
        || !after.get().minus(before.get().times(1 + margin)).isPositive(risk)) {
      return Optional.empty();
    }
    return Optional.of(
        "A run took "
            + Numbers.significant(before.get().mean(), 3)
            + " s, and takes "
            + Numbers.significant(after.get().mean(), 3)
            + " s.");
  }
}
