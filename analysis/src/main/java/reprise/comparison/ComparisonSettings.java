package reprise.comparison;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.slice.Slicing;

/**
 * How a cell's runs are compared.
 *
 * @param levels a pattern's level of non-determinism in each slice; empty for other programs
 */
public record ComparisonSettings(Analysis analysis, Slicing slicing, List<Double> levels) {
  /** Patterns and GraphML are cut at barriers unless the user says otherwise. */
  public static ComparisonSettings of(Analysis analysis, List<Double> levels, boolean isGraphMl) {
    Slicing slicing = requireNonNullElse(analysis.slicing(), Slicing.AUTO);
    if (slicing.policy() == Slicing.Policy.AUTO && (isGraphMl || !levels.isEmpty())) {
      slicing =
          new Slicing(
              Slicing.Policy.BARRIERS, slicing.clock(), 0, 0, slicing.ranks(), slicing.endpoints());
    }
    return new ComparisonSettings(analysis, slicing, slicing.followsLevels() ? levels : List.of());
  }

  /** Whether runs with the same graph can be at a distance. */
  boolean needsDetails() {
    return slicing.clock() == Slicing.Clock.WALL
        || analysis.kernelsOrDefault().stream().anyMatch(kernel -> kernel.label().needsDetails());
  }

  @Nullable Double levelOf(int slice) {
    return slice >= 0 && slice < levels.size() ? levels.get(slice) : null;
  }
}
