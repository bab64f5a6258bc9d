package reprise.kernel;

import com.carrotsearch.hppc.LongLongHashMap;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The distances between all pairs of runs in one slice. Equal ones are counted and not repeated,
 * since 100,000 runs make five billion pairs.
 *
 * @param values distinct and ascending
 */
public record Distribution(double[] values, long[] weights) {
  public static Distribution of(SliceDistances distances, int[] runsOfGraph) {
    long[] runsOfClass = new long[distances.classes()];
    for (int graph = 0; graph < runsOfGraph.length; graph++) {
      runsOfClass[distances.classOfGraph()[graph]] += runsOfGraph[graph];
    }
    // The bits of distances sort as the distances do.
    var pairsOfDistance = new LongLongHashMap();
    for (int a = 0; a < runsOfClass.length; a++) {
      if (runsOfClass[a] > 1) {
        pairsOfDistance.addTo(0, runsOfClass[a] * (runsOfClass[a] - 1) / 2);
      }
      for (int b = 0; b < a; b++) {
        pairsOfDistance.addTo(
            Double.doubleToLongBits(Math.abs(distances.betweenClasses(a, b))),
            runsOfClass[a] * runsOfClass[b]);
      }
    }
    long[] bits = pairsOfDistance.keys().toArray();
    Arrays.sort(bits);
    return new Distribution(
        Arrays.stream(bits).mapToDouble(Double::longBitsToDouble).toArray(),
        Arrays.stream(bits).map(pairsOfDistance::get).toArray());
  }

  public long count() {
    return Arrays.stream(weights).sum();
  }

  /** Interpolates linearly between neighbours, as NumPy and R do by default. */
  public double quantile(double share) {
    double position = share * (double) (count() - 1);
    double below = valueAt((long) Math.floor(position));
    double above = valueAt((long) Math.ceil(position));
    return below + (above - below) * (position - Math.floor(position));
  }

  /**
   * Distances that occurred, at even steps from the least to the greatest; all if there are few.
   */
  public List<Double> evenSample(int most) {
    long last = count() - 1;
    long steps = Math.min(last, most - 1);
    return LongStream.rangeClosed(0, steps)
        .mapToObj(step -> valueAt(step * last / Math.max(1, steps)))
        .toList();
  }

  /** The Kolmogorov-Smirnov statistic. */
  public double largestGapTo(Distribution other) {
    double ownCount = (double) count();
    double otherCount = (double) other.count();
    double gap = 0;
    double largest = 0;
    for (int own = 0, others = 0; own < values.length && others < other.values.length; ) {
      double next = Math.min(values[own], other.values[others]);
      gap += values[own] == next ? (double) weights[own++] / ownCount : 0;
      gap -= other.values[others] == next ? (double) other.weights[others++] / otherCount : 0;
      largest = Math.max(largest, Math.abs(gap));
    }
    return largest;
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
  public List<Long> histogram(int bins) {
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
