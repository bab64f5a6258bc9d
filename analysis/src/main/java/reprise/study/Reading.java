package reprise.study;

import org.jspecify.annotations.Nullable;
import reprise.comparison.Estimate;

/** A mean, with its interval if there were enough runs for one. */
public record Reading(double mean, @Nullable Estimate estimate) {
  public double low() {
    return estimate == null ? mean : estimate.low();
  }

  public double high() {
    return estimate == null ? mean : estimate.high();
  }

  /** Both must come from different runs. */
  public Reading over(Reading divisor) {
    return new Reading(
        mean / divisor.mean,
        estimate == null || divisor.estimate == null ? null : estimate.over(divisor.estimate));
  }

  Reading times(double factor) {
    return new Reading(mean * factor, estimate == null ? null : estimate.times(factor));
  }
}
