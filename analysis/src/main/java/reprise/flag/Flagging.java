package reprise.flag;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import reprise.kernel.Distribution;

/**
 * A rule that picks slices by their distances.
 *
 * @param threshold a distance; for Kolmogorov-Smirnov, the significance level
 * @param count of random slices, or of change points, where 0 leaves it to {@code stop}
 * @param width of the window, in slices
 */
public record Flagging(Policy policy, double threshold, int count, int seed, int width, Stop stop) {
  public static final Flagging DEFAULT =
      new Flagging(Policy.MEDIAN_ABOVE, 0, 0, 0, 0, Stop.PENALTY);

  /** docs/distances.md defines each. */
  public enum Policy {
    ALL,
    LARGEST,
    RISING_MEDIAN,
    MEDIAN_ABOVE,
    KOLMOGOROV_SMIRNOV,
    RANDOM,
    WINDOW,
    BINARY_SEGMENTATION
  }

  /** When the search for an unknown number of change points ends. */
  public enum Stop {
    PENALTY,
    RESIDUAL
  }

  public String describe() {
    String name = policy.name().toLowerCase(Locale.ROOT);
    String limit = BigDecimal.valueOf(threshold).stripTrailingZeros().toPlainString();
    return switch (policy) {
      case ALL, LARGEST, BINARY_SEGMENTATION -> name;
      case RISING_MEDIAN -> threshold == 0 ? name : name + " " + limit;
      case MEDIAN_ABOVE, KOLMOGOROV_SMIRNOV -> name + " " + limit;
      case RANDOM -> name + " " + count + ", seed " + seed;
      case WINDOW -> name + " " + width;
    };
  }

  /** Returns places in the list, ascending. */
  public int[] apply(List<Distribution> slices) {
    double[] medians = slices.stream().mapToDouble(slice -> slice.quantile(0.5)).toArray();
    IntStream all = IntStream.range(0, slices.size());
    IntStream flagged =
        switch (policy) {
          case ALL -> all;
          case LARGEST ->
              all
                  .boxed()
                  .filter(i -> slices.get(i).quantile(1) > 0)
                  .max(Comparator.comparingDouble(i -> slices.get(i).quantile(1)))
                  .stream()
                  .mapToInt(Integer::intValue);
          case RISING_MEDIAN ->
              all.filter(i -> medians[i] - (i == 0 ? 0 : medians[i - 1]) > threshold);
          case MEDIAN_ABOVE -> all.filter(i -> medians[i] > threshold);
          case KOLMOGOROV_SMIRNOV ->
              IntStream.range(1, slices.size() - 1)
                  .filter(
                      i ->
                          differ(slices.get(i), slices.get(i - 1))
                              && differ(slices.get(i), slices.get(i + 1)));
          case RANDOM ->
              new Random(seed)
                  .ints(0, Math.max(1, slices.size()))
                  .distinct()
                  .limit(Math.min(count, slices.size()));
          case WINDOW -> new ChangePoints(slices, this).byWindow();
          case BINARY_SEGMENTATION -> new ChangePoints(slices, this).byBinarySegmentation();
        };
    return flagged.sorted().toArray();
  }

  /** By the test's asymptotic critical value. */
  private boolean differ(Distribution a, Distribution b) {
    double critical =
        Math.sqrt(
            -Math.log(threshold / 2) / 2 * (1.0 / (double) a.count() + 1.0 / (double) b.count()));
    return a.largestGapTo(b) > critical;
  }
}
