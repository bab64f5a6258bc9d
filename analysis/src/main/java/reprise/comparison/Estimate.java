package reprise.comparison;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hipparchus.distribution.continuous.TDistribution;
import org.jspecify.annotations.Nullable;

/**
 * A mean over runs.
 *
 * @param error its standard error
 * @param low where its 95% confidence interval starts
 */
public record Estimate(double mean, double error, double low, double high, int runs) {
  /** Student's t at 97.5% by its degrees of freedom, since each takes a search for a root. */
  private static final Map<Integer, Double> T = new ConcurrentHashMap<>();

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

  /** The ratio to another from other runs. Relative errors add in squares. */
  public Estimate over(Estimate other) {
    double ratio = mean / other.mean;
    return of(
        ratio,
        Math.hypot(error, ratio * other.error) / Math.abs(other.mean),
        Math.min(runs, other.runs));
  }

  public Estimate times(double factor) {
    return of(mean * factor, error * Math.abs(factor), runs);
  }

  /** Whether the true mean is above 0, at the given risk of saying so wrongly. */
  public boolean isPositive(double risk) {
    return mean > error * new TDistribution(runs - 1).inverseCumulativeProbability(1 - risk);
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
    return error
        * T.computeIfAbsent(
            runs - 1, freedom -> new TDistribution(freedom).inverseCumulativeProbability(0.975));
  }
}
