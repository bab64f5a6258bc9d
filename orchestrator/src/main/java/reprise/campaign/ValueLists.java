package reprise.campaign;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import reprise.yaml.Fields;
import reprise.yaml.Scalars;
import reprise.yaml.Value;

/** Reads the values of an axis: one value, a list, or a range. */
final class ValueLists {
  static final int MOST_VALUES = 10_000;

  private ValueLists() {}

  /** Gives each value in its canonical spelling; none if something is wrong. */
  static List<String> read(Fields fields, String key, UnaryOperator<String> canonical) {
    Value value = fields.value(key).orElseThrow();
    if (value instanceof Value.Mapping) {
      return range(fields, key, value, canonical);
    }
    if (Fields.items(value).isEmpty() || Fields.items(value).size() > MOST_VALUES) {
      fields.refuse(key, key + " needs from 1 to " + MOST_VALUES + " values");
      return List.of();
    }
    return fields.list(key, canonical);
  }

  private static List<String> range(
      Fields parent, String key, Value value, UnaryOperator<String> canonical) {
    int problemsBefore = parent.problems().count();
    Fields range =
        Fields.of(
            value,
            "the range of " + key,
            List.of("from", "to", "step"),
            Map.of(),
            parent.problems());
    Function<String, BigDecimal> number = canonical.andThen(Scalars::number);
    Optional<BigDecimal> from = range.get("from", number);
    Optional<BigDecimal> to = range.get("to", number);
    BigDecimal step = range.get("step", number).orElse(BigDecimal.ONE);
    if (parent.problems().count() > problemsBefore) {
      return List.of();
    }
    if (from.isEmpty()
        || to.isEmpty()
        || step.signum() <= 0
        || from.get().compareTo(to.get()) > 0) {
      parent.refuse(
          key,
          "the range of "
              + key
              + " needs 'from', a 'to' that is not below it, and a 'step' above 0");
      return List.of();
    }
    BigDecimal span = to.get().subtract(from.get());
    if (!range.has("step") && span.stripTrailingZeros().scale() > 0) {
      parent.refuse(key, "the range of " + key + " needs a 'step'");
      return List.of();
    }
    BigDecimal steps = span.divideToIntegralValue(step);
    if (steps.compareTo(BigDecimal.valueOf(MOST_VALUES)) >= 0) {
      parent.refuse(
          key, "the range of " + key + " exceeds the limit of " + MOST_VALUES + " values");
      return List.of();
    }
    return IntStream.rangeClosed(0, steps.intValue())
        .mapToObj(
            i ->
                from.get()
                    .add(step.multiply(BigDecimal.valueOf(i)))
                    .stripTrailingZeros()
                    .toPlainString())
        .toList();
  }
}
