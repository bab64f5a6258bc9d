package reprise.comparison;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reprise.kernel.SliceDistances;

/**
 * The distances between whole runs under one kernel: the root of the sum of the slices' squares.
 */
final class WholeRuns {
  private static final int MOST_ROWS = 200;
  private static final int MOST_OUTLIERS = 20;

  private final RunSet runs;
  private final int[] weights;
  private final double[] squares;

  WholeRuns(RunSet runs) {
    this.runs = runs;
    weights = runs.runsOfGraph();
    squares = new double[SliceDistances.pairs(weights.length)];
  }

  void add(SliceDistances slice) {
    for (int a = 0, pair = 0; a < weights.length && slice.classes() > 1; a++) {
      for (int b = 0; b < a; b++) {
        double distance = slice.betweenGraphs(a, b);
        squares[pair++] += distance * distance;
      }
    }
  }

  private double between(int a, int b) {
    return a == b ? 0 : Math.sqrt(squares[SliceDistances.pair(a, b)]);
  }

  /** Each run's mean distance to the others. */
  double[] remoteness() {
    double[] ofGraph =
        IntStream.range(0, weights.length)
            .mapToDouble(
                a ->
                    IntStream.range(0, weights.length)
                            .mapToDouble(b -> weights[b] * between(a, b))
                            .sum()
                        / (runs.numbers().length - 1))
            .toArray();
    return Arrays.stream(runs.graphOfRun()).mapToDouble(graph -> ofGraph[graph]).toArray();
  }

  /** Pairs that share a run are not independent, so the error is the jackknife's over runs. */
  static @Nullable Estimate mean(double[] remoteness) {
    double n = remoteness.length;
    Estimate naive = Estimate.ofValues(remoteness);
    return naive == null || n < 3
        ? null
        : Estimate.of(naive.mean(), naive.error() * 2 * (n - 1) / (n - 2), remoteness.length);
  }

  int typical(double[] remoteness) {
    return runs.numbers()[
        IntStream.range(0, remoteness.length)
            .boxed()
            .min(Comparator.comparingDouble(run -> remoteness[run]))
            .orElseThrow()];
  }

  /**
   * Beyond Tukey's outer fence, and at least a quarter above the median. The farthest come first.
   */
  List<Integer> outliers(double[] remoteness) {
    double[] sorted = Arrays.stream(remoteness).sorted().toArray();
    double q1 = sorted[(sorted.length - 1) / 4];
    double q3 = sorted[(sorted.length - 1) * 3 / 4];
    double fence = Math.max(q3 + 3 * (q3 - q1), 1.25 * sorted[sorted.length / 2]);
    return IntStream.range(0, remoteness.length)
        .filter(run -> remoteness[run] > fence)
        .boxed()
        .sorted(Comparator.comparingDouble(run -> -remoteness[run]))
        .limit(MOST_OUTLIERS)
        .map(run -> runs.numbers()[run])
        .toList();
  }

  Views.@Nullable HeatMap heatMap(double[] remoteness) {
    double greatest = Math.sqrt(Arrays.stream(squares).max().orElse(0));
    if (greatest == 0) {
      return null;
    }
    // Racy runs are all far apart, and would be one colour on a scale from 0.
    double least =
        Math.min(
            0.9 * greatest,
            weights.length < remoteness.length
                ? 0
                : Math.sqrt(Arrays.stream(squares).min().orElse(0)));
    int typical = Arrays.binarySearch(runs.numbers(), typical(remoteness));
    int[] place = placesFrom(runs.graphOfRun()[typical]);
    int[] order =
        IntStream.range(0, remoteness.length)
            .boxed()
            .sorted(Comparator.comparingInt(run -> place[runs.graphOfRun()[run]]))
            .mapToInt(Integer::intValue)
            .toArray();
    int rows = Math.min(MOST_ROWS, order.length);
    int[] shown =
        IntStream.range(0, rows)
            .map(row -> order[(int) ((long) row * (order.length - 1) / (rows - 1))])
            .toArray();
    return new Views.HeatMap(
        Arrays.stream(shown).mapToObj(run -> runs.numbers()[run]).toList(),
        least,
        greatest,
        Arrays.stream(shown)
            .mapToObj(
                a ->
                    Arrays.stream(shown)
                        .mapToObj(
                            b ->
                                ""
                                    + Views.HeatMap.letter(
                                        between(runs.graphOfRun()[a], runs.graphOfRun()[b]),
                                        least,
                                        greatest))
                        .collect(joining()))
            .toList());
  }

  /**
   * The order in which a minimum spanning tree grows, which keeps single-linkage clusters together.
   */
  private int[] placesFrom(int first) {
    int[] place = new int[weights.length];
    double[] nearest = new double[weights.length];
    Arrays.fill(place, -1);
    Arrays.fill(nearest, Double.POSITIVE_INFINITY);
    for (int placed = 0, latest = first; placed < place.length; placed++) {
      place[latest] = placed;
      int next = -1;
      for (int graph = 0; graph < place.length; graph++) {
        nearest[graph] = Math.min(nearest[graph], between(latest, graph));
        next = place[graph] < 0 && (next < 0 || nearest[graph] < nearest[next]) ? graph : next;
      }
      latest = next;
    }
    return place;
  }
}
