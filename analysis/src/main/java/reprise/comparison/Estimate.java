package reprise.comparison;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A mean over runs.
 *
 * @param error its standard error
 * @param low where its 95% confidence interval starts
 */
public record Estimate(double mean, double error, double low, double high, int runs) {
  /** Student's t at 97.5%, from 1 degree of freedom. */
  private static final double[] T = {
    12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228
  };

  private static final int MOST_RUNS = 1_000_000_000;

  static Estimate of(double mean, double error, int runs) {
    return new Estimate(mean, error, mean - margin(error, runs), mean + margin(error, runs), runs);
  }

  /** Null for fewer than two. */
  public static @Nullable Estimate ofValues(double[] values) {
    double mean = Arrays.stream(values).average().orElse(0);
    if (values.length < 2) {
      return null;
    }
    if (Arrays.stream(values).allMatch(value -> value == values[0])) {
      return of(values[0], 0, values.length);
    }
    double squares = Arrays.stream(values).map(value -> (value - mean) * (value - mean)).sum();
    return of(mean, Math.sqrt(squares / (values.length - 1) / values.length), values.length);
  }

  /** How much this exceeds another from other runs, with the fewer runs' degrees of freedom. */
  public Estimate minus(Estimate other) {
    return of(mean - other.mean, Math.hypot(error, other.error), Math.min(runs, other.runs));
  }

  /** How many runs that spread like these would narrow the interval to a share of the mean. */
  public int runsFor(double precision) {
    int needed = runs;
    while (needed < MOST_RUNS
        && margin(error * Math.sqrt((double) runs / needed), needed) > precision * mean) {
      needed += 1 + needed / 100;
    }
    return needed;
  }

  public boolean excludesZero() {
    return low > 0 || high < 0;
  }

  private static double margin(double error, int runs) {
    int freedom = runs - 1;
    return error
        * (freedom <= T.length ? T[freedom - 1] : 1.96 + 2.372 / freedom + 3.0 / freedom / freedom);
  }
}
