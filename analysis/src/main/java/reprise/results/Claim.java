package reprise.results;

import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.comparison.KernelResult;

/**
 * Something that a publication says of a pattern's distances under the first kernel.
 *
 * @param levels those of zero distance, or the one of a median
 * @param tolerance how far a correlation or a median may be from {@code value}
 */
public record Claim(Kind kind, List<Double> levels, double value, double tolerance) {
  public static final double LEAST_RISING_TREND = 0.5;

  /** What is claimed. */
  public enum Kind {
    ZERO_AT,
    RISING,
    PEARSON,
    SPEARMAN,
    MEDIAN
  }

  /** A claim, with the number that was measured for it; null if there is none. */
  public record Outcome(Claim claim, @Nullable Double measured, boolean holds) {}

  Outcome check(List<KernelResult> kernels) {
    Double measured = kernels.isEmpty() ? null : measure(kernels.get(0));
    return new Outcome(
        this,
        measured,
        measured != null
            && (kind == Kind.RISING
                ? measured >= LEAST_RISING_TREND
                : Math.abs(measured - value) <= tolerance));
  }

  private @Nullable Double measure(KernelResult kernel) {
    List<KernelResult.SliceSummary> named =
        kernel.slices().stream()
            .filter(
                slice -> slice.nondeterminism() != null && levels.contains(slice.nondeterminism()))
            .toList();
    if (named.size() < levels.size()) {
      return null;
    }
    return switch (kind) {
      case ZERO_AT ->
          Double.valueOf(
              named.stream().mapToDouble(KernelResult.SliceSummary::max).max().orElseThrow());
      case RISING -> kernel.trend();
      case PEARSON -> kernel.pearson();
      case SPEARMAN -> kernel.spearman();
      case MEDIAN -> Double.valueOf(named.get(0).median());
    };
  }
}
