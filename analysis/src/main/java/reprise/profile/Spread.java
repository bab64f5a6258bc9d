package reprise.profile;

import java.util.stream.DoubleStream;
import reprise.text.Numbers;

/** The least, mean and greatest of some values. */
public record Spread(double min, double mean, double max) {
  public static Spread of(DoubleStream values) {
    var summary = values.summaryStatistics();
    return new Spread(summary.getMin(), summary.getAverage(), summary.getMax());
  }

  /** With as many digits as it takes to tell the ends apart. */
  public String describe() {
    int digits = Numbers.significant(min, 12).equals(Numbers.significant(max, 12)) ? 17 : 12;
    return min == max
        ? Numbers.significant(min, 12)
        : Numbers.significant(min, digits)
            + " to "
            + Numbers.significant(max, digits)
            + ", mean "
            + Numbers.significant(mean, 6);
  }
}
