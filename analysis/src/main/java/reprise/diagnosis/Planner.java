package reprise.diagnosis;

import java.util.ArrayList;
import java.util.List;
import reprise.factor.Factor;
import reprise.text.Numbers;

/** Chooses the follow-up runs to make next, from those that the diagnosis has missed. */
public final class Planner {
  /** A follow-up that takes this many times as long as the run that it repeats is taken to hang. */
  private static final int TIMES_THE_RUN = 2;

  /** For a busy machine, and for the runner to prove a deadlock. */
  private static final long SPARE_MILLIS = 20_000;

  /** A run that the budget ends just before it is done has used it up for nothing. */
  private static final double LEEWAY = 1.25;

  private Planner() {}

  /**
   * What a cell may spend on follow-up runs, and has spent.
   *
   * @param budgetMillis 0 for no limit
   * @param timeoutMillis of an ordinary run; 0 for none
   * @param threads the most that a rank has
   */
  public record Allowance(
      int mostRuns,
      int runsMade,
      long budgetMillis,
      long spentMillis,
      long usualMillis,
      long longestMillis,
      long timeoutMillis,
      int threads) {}

  /** A follow-up run with its time limit. */
  public record Request(FollowUp followUp, long timeoutMillis) {}

  /** What is to be made, and a sentence on that or on what is left undone. */
  public record Plan(List<Request> requests, List<String> notes) {}

  public static Plan choose(List<FollowUp> missed, Allowance allowance) {
    int room = Math.max(0, allowance.mostRuns - allowance.runsMade);
    long left =
        allowance.budgetMillis > 0
            ? allowance.budgetMillis - allowance.spentMillis
            : Long.MAX_VALUE;
    List<FollowUp> chosen = new ArrayList<>();
    long expected = 0;
    for (FollowUp followUp : missed) {
      long cost = slowdownOf(followUp, allowance) * allowance.usualMillis;
      if (chosen.size() < room && (double) (expected + cost) * LEEWAY <= (double) left) {
        chosen.add(followUp);
        expected += cost;
      }
    }
    List<Request> requests = new ArrayList<>();
    for (FollowUp followUp : chosen) {
      long slowdown = slowdownOf(followUp, allowance);
      long limit = slowdown * TIMES_THE_RUN * allowance.longestMillis + SPARE_MILLIS;
      if (allowance.timeoutMillis > 0) {
        limit = Math.min(limit, slowdown * allowance.timeoutMillis);
      }
      // Even if all of them hang, they stay within the budget.
      double share =
          (double) Math.max(1, slowdown * allowance.usualMillis)
              / Math.max(chosen.size(), expected);
      requests.add(
          new Request(followUp, Math.max(1, Math.min(limit, (long) (share * (double) left)))));
    }
    return new Plan(requests, notesOn(missed, chosen, expected, allowance));
  }

  /** On one thread, a run takes as much of the processors as before, for that much longer. */
  private static long slowdownOf(FollowUp followUp, Allowance allowance) {
    return followUp.held().fixed().contains(Factor.THREADS) ? Math.max(1, allowance.threads) : 1;
  }

  private static List<String> notesOn(
      List<FollowUp> missed, List<FollowUp> chosen, long expectedMillis, Allowance allowance) {
    if (!chosen.isEmpty()) {
      return List.of(
          "Still to come: "
              + Numbers.counted(chosen.size(), "follow-up run")
              + ", which will take about "
              + Numbers.roughly(expectedMillis / 1000.0)
              + ".");
    }
    if (missed.isEmpty() || allowance.mostRuns == 0) {
      return List.of();
    }
    return List.of(
        "More could be learnt with a higher "
            + (allowance.runsMade >= allowance.mostRuns
                ? "'follow_ups' than " + allowance.mostRuns
                : "'budget' than " + Numbers.roughly(allowance.budgetMillis / 1000.0))
            + ".");
  }
}
