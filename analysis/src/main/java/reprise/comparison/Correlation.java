package reprise.comparison;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reprise.kernel.Distribution;

/**
 * Correlations between a slice's level and the distance, over every pair of runs in every slice.
 */
final class Correlation {
  private final double[] levels;
  private final double[] distances;
  private final long[] weights;

  Correlation(double[] levelOfSlice, List<Distribution> slices) {
    levels =
        IntStream.range(0, slices.size())
            .boxed()
            .flatMapToDouble(
                slice ->
                    Arrays.stream(slices.get(slice).values()).map(unused -> levelOfSlice[slice]))
            .toArray();
    distances = slices.stream().flatMapToDouble(slice -> Arrays.stream(slice.values())).toArray();
    weights = slices.stream().flatMapToLong(slice -> Arrays.stream(slice.weights())).toArray();
  }

  /** Null where either side never varies. */
  @Nullable Double pearson() {
    return pearson(levels, distances);
  }

  @Nullable Double spearman() {
    return pearson(ranks(levels), ranks(distances));
  }

  private @Nullable Double pearson(double[] x, double[] y) {
    if (isConstant(x) || isConstant(y)) {
      return null;
    }
    double[] dx = centred(x);
    double[] dy = centred(y);
    double r = sumOfProducts(dx, dy) / Math.sqrt(sumOfProducts(dx, dx) * sumOfProducts(dy, dy));
    return Math.max(-1, Math.min(1, r));
  }

  private static boolean isConstant(double[] values) {
    return Arrays.stream(values).allMatch(value -> value == values[0]);
  }

  private double[] centred(double[] values) {
    double sum =
        IntStream.range(0, values.length).mapToDouble(i -> values[i] * (double) weights[i]).sum();
    double mean = sum / (double) Arrays.stream(weights).sum();
    return Arrays.stream(values).map(value -> value - mean).toArray();
  }

  private double sumOfProducts(double[] x, double[] y) {
    return IntStream.range(0, x.length).mapToDouble(i -> x[i] * y[i] * (double) weights[i]).sum();
  }

  /** Equal values share the mean of their ranks. */
  private double[] ranks(double[] values) {
    double[] distinct = Arrays.stream(values).sorted().distinct().toArray();
    double[] ties = new double[distinct.length];
    for (int i = 0; i < values.length; i++) {
      ties[Arrays.binarySearch(distinct, values[i])] += (double) weights[i];
    }
    double[] rank = new double[distinct.length];
    double before = 0;
    for (int i = 0; i < distinct.length; before += ties[i++]) {
      rank[i] = before + (ties[i] + 1) / 2;
    }
    return Arrays.stream(values).map(value -> rank[Arrays.binarySearch(distinct, value)]).toArray();
  }
}
