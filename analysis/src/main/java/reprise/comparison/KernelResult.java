package reprise.comparison;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reprise.kernel.Distribution;

/**
 * One kernel's distances in a cell. A correlation is null where it is undefined.
 *
 * @param meanDistance between whole runs; null with fewer than three
 * @param typicalRun the one that is nearest to the others
 */
public record KernelResult(
    String id,
    @Nullable Double pearson,
    @Nullable Double spearman,
    @Nullable Estimate meanDistance,
    int typicalRun,
    List<Integer> outliers,
    List<SliceSummary> slices) {

  /**
   * The distances between all pairs of runs in one slice.
   *
   * @param nondeterminism the pattern's level; null for other programs
   * @param seconds when the slice ended in the first run; null if that is not known
   * @param histogram pairs in equal bins from {@code min} to {@code max}
   */
  public record SliceSummary(
      int index,
      @Nullable Double nondeterminism,
      @Nullable Double seconds,
      double min,
      double q1,
      double median,
      double q3,
      double max,
      List<Long> histogram) {}

  public boolean hasLevels() {
    return slices.stream().anyMatch(slice -> slice.nondeterminism() != null);
  }

  public boolean hasDistance() {
    return slices.stream().anyMatch(slice -> slice.max() > 0);
  }

  /** Spearman's correlation between a slice's place and its median. */
  public @Nullable Double trend() {
    return new Correlation(
            IntStream.range(0, slices.size()).asDoubleStream().toArray(),
            slices.stream()
                .map(slice -> new Distribution(new double[] {slice.median()}, new long[] {1}))
                .toList())
        .spearman();
  }
}
