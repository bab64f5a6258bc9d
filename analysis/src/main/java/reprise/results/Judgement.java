package reprise.results;

import org.jspecify.annotations.Nullable;
import reprise.comparison.Comparison;

/**
 * A verdict with its grounds.
 *
 * @param reason why the verdict is unknown, or that it rests on failures
 * @param matching whether each posted receive always met the same send; null if that is not known
 */
public record Judgement(Verdict verdict, @Nullable String reason, @Nullable Agreement matching) {

  /** Judges the finished runs together with the number of attempts that the program failed. */
  public static Judgement of(Comparison comparison, int failures) {
    Agreement matching = matching(comparison);
    if (comparison.runsDiffer()) {
      return new Judgement(Verdict.NONDETERMINISTIC, null, matching);
    }
    if (comparison.runs() == 0) {
      return new Judgement(
          Verdict.UNKNOWN, failures > 0 ? "all runs failed" : "no finished run was compared", null);
    }
    if (failures > 0) {
      return new Judgement(
          Verdict.NONDETERMINISTIC, "some runs failed and some finished", matching);
    }
    if (comparison.runs() == 1) {
      return new Judgement(Verdict.UNKNOWN, "there is only one run to compare", null);
    }
    if (!comparison.gaps().isEmpty()) {
      return new Judgement(Verdict.UNKNOWN, String.join("; ", comparison.gaps()), null);
    }
    if (comparison.distinctExecutions() > 1) {
      return new Judgement(Verdict.UNKNOWN, "only the interleaving of threads differs", matching);
    }
    return new Judgement(Verdict.DETERMINISTIC, null, Agreement.SAME);
  }

  private static @Nullable Agreement matching(Comparison comparison) {
    if (comparison.distinctMatchings() > 1) {
      return Agreement.DIFFERS;
    }
    boolean isProven =
        comparison.distinctMatchings() == 1 && comparison.runs() > 1 && comparison.gaps().isEmpty();
    return isProven ? Agreement.SAME : null;
  }
}
