package reprise.comparison;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One kernel's distances in a cell. A correlation is null where it is undefined. */
public record KernelResult(
    String id, @Nullable Double pearson, @Nullable Double spearman, List<SliceSummary> slices) {

  /**
   * The distances between all pairs of runs in one slice.
   *
   * @param nondeterminism the pattern's level; null for other programs
   * @param histogram pairs in equal bins from {@code min} to {@code max}
   */
  public record SliceSummary(
      int index,
      @Nullable Double nondeterminism,
      double min,
      double q1,
      double median,
      double q3,
      double max,
      List<Long> histogram) {}

  public boolean hasLevels() {
    return slices.stream().anyMatch(slice -> slice.nondeterminism() != null);
  }
}
