package reprise.flag;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import reprise.kernel.Distribution;

/** Finds the slices at which the distances shift, by least squares on each slice's quantiles. */
final class ChangePoints {
  private static final int QUANTILES = 16;
  private static final double RESIDUAL_SHARE = 0.01;
  private static final double ROUNDING = 1e-9;

  private final Flagging rule;
  private final int size;

  /** Of the slices before each index: the sum at each quantile, and of all squares. */
  private final double[][] sums;

  private final double[] squares;
  private final double penalty;

  /** The first slice of each segment, and the end. */
  private final TreeSet<Integer> bounds;

  private double residual;

  ChangePoints(List<Distribution> slices, Flagging rule) {
    this.rule = rule;
    size = slices.size();
    sums = new double[size + 1][QUANTILES];
    squares = new double[size + 1];
    for (int slice = 0; slice < size; slice++) {
      squares[slice + 1] = squares[slice];
      for (int i = 0; i < QUANTILES; i++) {
        double value = slices.get(slice).quantile((i + 0.5) / QUANTILES);
        sums[slice + 1][i] = sums[slice][i] + value;
        squares[slice + 1] += value * value;
      }
    }
    double values = (double) size * QUANTILES;
    double mean = Arrays.stream(sums[size]).sum() / values;
    penalty = Math.log(size) * QUANTILES * (squares[size] / values - mean * mean);
    bounds = new TreeSet<>(List.of(0, size));
    residual = cost(0, size);
  }

  /** Splits again and again where that gains most. */
  IntStream byBinarySegmentation() {
    boolean goesOn = true;
    while (goesOn) {
      goesOn =
          IntStream.range(1, size)
              .filter(at -> !bounds.contains(at))
              .boxed()
              .max(Comparator.comparingDouble(this::gainOfSplit))
              .map(this::split)
              .orElse(false);
    }
    return found();
  }

  /** Tries the places where the two halves of a sliding window differ more than anywhere near. */
  IntStream byWindow() {
    int half = rule.width() / 2;
    double[] scores =
        IntStream.range(0, size)
            .mapToDouble(
                at -> at == 0 ? 0 : gain(Math.max(0, at - half), at, Math.min(size, at + half)))
            .toArray();
    List<Integer> peaks =
        IntStream.range(1, size)
            .filter(
                at ->
                    IntStream.range(Math.max(1, at - half + 1), Math.min(size, at + half))
                        .allMatch(
                            near ->
                                near < at ? scores[near] < scores[at] : scores[near] <= scores[at]))
            .boxed()
            .sorted(Comparator.comparingDouble(at -> -scores[at]))
            .toList();
    for (int peak : peaks) {
      if (!split(peak)) {
        break;
      }
    }
    return found();
  }

  /** Returns false if the rule wants no further change point. */
  private boolean split(int at) {
    double gain = gainOfSplit(at);
    boolean isWanted =
        rule.count() > 0
            ? bounds.size() - 2 < rule.count()
            : rule.stop() == Flagging.Stop.PENALTY
                ? gain > penalty
                : residual > RESIDUAL_SHARE * cost(0, size);
    if (!isWanted || gain <= ROUNDING * squares[size]) {
      return false;
    }
    residual -= gain;
    return bounds.add(at);
  }

  private IntStream found() {
    return bounds.subSet(0, false, size, false).stream().mapToInt(Integer::intValue);
  }

  private double gainOfSplit(int at) {
    return gain(requireNonNull(bounds.lower(at)), at, requireNonNull(bounds.higher(at)));
  }

  private double gain(int from, int at, int to) {
    return cost(from, to) - cost(from, at) - cost(at, to);
  }

  /** The squared deviations from a segment's mean. */
  private double cost(int from, int to) {
    double cost = squares[to] - squares[from];
    for (int i = 0; i < QUANTILES; i++) {
      double sum = sums[to][i] - sums[from][i];
      cost -= sum * sum / (to - from);
    }
    return cost;
  }
}
