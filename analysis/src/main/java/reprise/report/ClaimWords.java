package reprise.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import reprise.results.Claim;
import reprise.results.Results;
import reprise.text.Numbers;

/** A claim and its fate, with both numbers. */
public final class ClaimWords {
  private ClaimWords() {}

  public static String of(Claim.Outcome outcome) {
    Claim claim = outcome.claim();
    String levels =
        (claim.levels().size() == 1 ? "level " : "levels ")
            + claim.levels().stream().map(Numbers::level).collect(joining(", "));
    String value =
        Numbers.significant(claim.value(), 6) + " ± " + Numbers.significant(claim.tolerance(), 3);
    String claimed =
        switch (claim.kind()) {
          case ZERO_AT -> "the greatest distance at " + levels + " is 0";
          case RISING ->
              "the medians rise with the level, at a rank correlation of "
                  + Claim.LEAST_RISING_TREND
                  + " or more";
          case PEARSON -> "Pearson is " + value;
          case SPEARMAN -> "Spearman is " + value;
          case MEDIAN -> "the median at " + levels + " is " + value;
        };
    Double measured = outcome.measured();
    return (outcome.holds() ? "Claim holds: " : "Claim does not hold: ")
        + claimed
        + "; "
        + (measured == null
            ? "it could not be measured."
            : "measured " + Numbers.significant(measured, 4) + ".");
  }

  static Optional<String> tally(Results results) {
    List<Claim.Outcome> claims =
        results.cells().stream().flatMap(cell -> cell.claims().stream()).toList();
    long holding = claims.stream().filter(Claim.Outcome::holds).count();
    return claims.isEmpty()
        ? Optional.empty()
        : Optional.of(
            (holding < claims.size()
                    ? "Not every published claim holds"
                    : "The published claims hold")
                + ": "
                + holding
                + " of "
                + claims.size()
                + (results.trial().isEmpty() ? "." : ", in a trial."));
  }

  /** What a campaign repeats, and whether in full; nothing for other campaigns. */
  public static List<String> about(Results results) {
    List<String> lines = new ArrayList<>();
    if (!results.trial().isEmpty()) {
      lines.add(
          "This is a trial with "
              + String.join(", ", results.trial())
              + ", not the published settings.");
    }
    if (!results.citation().isEmpty()) {
      lines.add("After: " + results.citation());
    }
    return lines;
  }
}
