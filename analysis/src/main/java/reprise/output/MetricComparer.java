package reprise.output;

import static java.util.Objects.requireNonNullElse;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares the metrics that a campaign names as results. */
final class MetricComparer {
  private MetricComparer() {}

  /** A value is null where a run printed none. */
  static Optional<Difference> compare(
      String metric, @Nullable String a, @Nullable String b, Tolerance tolerance) {
    if (Objects.equals(a, b)) {
      return Optional.empty();
    }
    var deviation = new Deviation.Builder(tolerance);
    Line inA = Line.of(requireNonNullElse(a, ""));
    Line inB = Line.of(requireNonNullElse(b, ""));
    if (a == null || b == null || inA.shapeHash() != inB.shapeHash()) {
      deviation.addBeyondNumbers();
    } else {
      for (int column = 0; column < inA.numbers(); column++) {
        if (!inA.hasNumberOf(inB, column)) {
          LineTally.addDistance(
              inA, inB, column, inA.value(column), inB.value(column), tolerance, deviation);
        }
      }
    }
    return Optional.of(
        Difference.of(
            new Difference.Place(Difference.Kind.METRIC, metric, ""),
            "the metric is "
                + requireNonNullElse(a, "missing")
                + " against "
                + requireNonNullElse(b, "missing"),
            deviation.build(),
            Positions.NONE,
            Figures.NONE));
  }
}
