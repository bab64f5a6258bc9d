package reprise.results;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.comparison.Comparison;

/**
 * A verdict with its grounds.
 *
 * @param reason why the verdict is unknown, or what it rests on if that is not the ordinary runs'
 *     events
 * @param matching whether each posted receive always met the same send; null if that is not known
 */
public record Judgement(Verdict verdict, @Nullable String reason, @Nullable Agreement matching) {
  static final String ONLY_THREADS = "only the interleaving of threads differs";

  /** Judges the finished runs together with the number of attempts that the program failed. */
  public static Judgement of(Comparison comparison, Diagnosis diagnosis, int failures) {
    Agreement matching = matching(comparison, diagnosis);
    if (comparison.runsDiffer() && diagnosis.seeding() == null) {
      return new Judgement(Verdict.NONDETERMINISTIC, null, matching);
    }
    if (failures > 0 && comparison.runs() > 0) {
      return new Judgement(
          Verdict.NONDETERMINISTIC, "some runs failed and some finished", matching);
    }
    if (diagnosis.difference() != null) {
      return new Judgement(Verdict.NONDETERMINISTIC, diagnosis.difference(), matching);
    }
    if (comparison.runs() == 0) {
      return new Judgement(
          Verdict.UNKNOWN, failures > 0 ? "all runs failed" : "no finished run was compared", null);
    }
    List<String> doubts = new ArrayList<>(doubtsAboutEvents(comparison));
    if (diagnosis.outputs().agreement() == Agreement.SAME) {
      doubts.remove(ONLY_THREADS);
    }
    if (!diagnosis.predicted().isEmpty()) {
      doubts.add("a race is possible, and no run has shown its other outcome");
    }
    if (comparison.gaps().isEmpty()) {
      doubts.addAll(diagnosis.doubts());
    }
    return doubts.isEmpty()
        ? new Judgement(Verdict.DETERMINISTIC, bySeed(diagnosis), matching)
        : new Judgement(Verdict.UNKNOWN, String.join("; ", doubts), matching);
  }

  private static @Nullable String bySeed(Diagnosis diagnosis) {
    return diagnosis.seeding() == null
        ? null
        : "the runs differ because of "
            + diagnosis.seeding()
            + ", and one that was repeated gave the same";
  }

  static List<String> doubtsAboutEvents(Comparison comparison) {
    if (comparison.runs() < 2) {
      return List.of("there is only one run to compare");
    }
    if (!comparison.gaps().isEmpty()) {
      return comparison.gaps();
    }
    return comparison.distinctExecutions() > 1 && !comparison.runsDiffer()
        ? List.of(ONLY_THREADS)
        : List.of();
  }

  private static @Nullable Agreement matching(Comparison comparison, Diagnosis diagnosis) {
    if (diagnosis.seeding() != null && !diagnosis.hasOtherMatching()) {
      return comparison.gaps().isEmpty() && diagnosis.wanted().isEmpty() ? Agreement.SAME : null;
    }
    if (comparison.distinctMatchings() > 1 || diagnosis.hasOtherMatching()) {
      return Agreement.DIFFERS;
    }
    // GraphML does not tell posted receives apart, but equal events leave no doubt.
    boolean isProven =
        (comparison.distinctMatchings() == 1 || comparison.distinctExecutions() == 1)
            && comparison.runs() > 1
            && comparison.gaps().isEmpty();
    return isProven ? Agreement.SAME : null;
  }
}
