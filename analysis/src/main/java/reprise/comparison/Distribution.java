package reprise.comparison;

import com.carrotsearch.hppc.LongLongHashMap;
import java.util.Arrays;
import java.util.List;
import reprise.kernel.SliceDistances;

/**
 * The distances between all pairs of runs in one slice. Equal ones are counted and not repeated,
 * since 100,000 runs make five billion pairs.
 *
 * @param values distinct and ascending
 */
record Distribution(double[] values, long[] weights) {
  static Distribution of(SliceDistances distances, int[] runsOfGraph) {
    long[] runsOfClass = new long[distances.classes()];
    for (int graph = 0; graph < runsOfGraph.length; graph++) {
      runsOfClass[distances.classOfGraph()[graph]] += runsOfGraph[graph];
    }
    var pairsOfSquare = new LongLongHashMap();
    for (int a = 0; a < runsOfClass.length; a++) {
      if (runsOfClass[a] > 1) {
        pairsOfSquare.addTo(0, runsOfClass[a] * (runsOfClass[a] - 1) / 2);
      }
      for (int b = 0; b < a; b++) {
        pairsOfSquare.addTo(distances.squareBetweenClasses(a, b), runsOfClass[a] * runsOfClass[b]);
      }
    }
    long[] squares = pairsOfSquare.keys().toArray();
    Arrays.sort(squares);
    return new Distribution(
        Arrays.stream(squares).asDoubleStream().map(Math::sqrt).toArray(),
        Arrays.stream(squares).map(pairsOfSquare::get).toArray());
  }

  long count() {
    return Arrays.stream(weights).sum();
  }

  /** Interpolates linearly between neighbours, as NumPy and R do by default. */
  double quantile(double share) {
    double position = share * (double) (count() - 1);
    double below = valueAt((long) Math.floor(position));
    double above = valueAt((long) Math.ceil(position));
    return below + (above - below) * (position - Math.floor(position));
  }

  private double valueAt(long position) {
    int index = 0;
    for (long passed = weights[0]; passed <= position; passed += weights[index]) {
      index++;
    }
    return values[index];
  }

  /**
   * Pairs in each of equal bins from the least distance to the greatest; one bin if those are
   * equal.
   */
  List<Long> histogram(int bins) {
    if (values.length == 1) {
      return List.of(weights[0]);
    }
    long[] pairs = new long[bins];
    double range = values[values.length - 1] - values[0];
    for (int i = 0; i < values.length; i++) {
      pairs[Math.min(bins - 1, (int) ((values[i] - values[0]) / range * bins))] += weights[i];
    }
    return Arrays.stream(pairs).boxed().toList();
  }
}
