package reprise.profile;

import java.util.stream.DoubleStream;

/** The least, mean and greatest of some values. */
public record Spread(double min, double mean, double max) {
  public static Spread of(DoubleStream values) {
    var summary = values.summaryStatistics();
    return new Spread(summary.getMin(), summary.getAverage(), summary.getMax());
  }
}
