package reprise.campaign;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reprise.files.BadInputException;
import reprise.output.Tolerance;
import reprise.text.Numbers;
import reprise.yaml.Fields;
import reprise.yaml.Scalars;
import reprise.yaml.Value;

/**
 * How closely a cell's runs are compared.
 *
 * @param followUps the most follow-up runs for one cell; null for the usual number
 * @param budgetMillis how long they may take together; 0 for no limit
 * @param ignore regular expressions for lines, files and datasets that are no results
 */
public record Checks(
    boolean values,
    @Nullable Integer followUps,
    long budgetMillis,
    List<String> ignore,
    Tolerance tolerance,
    NamedOutputs named,
    List<CompareWith> compareWith) {
  static final List<String> KEYS =
      List.of("values", "follow_ups", "budget", "ignore", "tolerance", CompareWith.KEY);
  static final Checks USUAL =
      new Checks(true, null, 0, List.of(), Tolerance.NONE, NamedOutputs.NONE, List.of());
  private static final List<String> BOUNDS = List.of("relative", "absolute");

  public Checks {
    // Reprise 0.2.0 stored neither.
    named = requireNonNullElse(named, NamedOutputs.NONE);
    compareWith = requireNonNullElse(compareWith, List.of());
  }

  static Checks read(Fields fields, NamedOutputs named, Path folder) {
    return new Checks(
        fields.get("values", Scalars::truth).orElse(true),
        fields.get("follow_ups", Scalars.count(0, 1000)).orElse(null),
        fields.get("budget", Scalars::duration).map(Duration::toMillis).orElse(0L),
        fields.list("ignore", Checks::ignored),
        tolerance(fields),
        named,
        CompareWith.read(fields, folder));
  }

  /** One that is found only in an empty line leaves out just those. */
  private static String ignored(String text) {
    Pattern pattern = Observation.regularExpression(text);
    if (pattern.matcher("").find() && pattern.matcher("\0").find()) {
      throw new BadInputException("'" + text + "' would leave out every line");
    }
    return text;
  }

  private static Tolerance tolerance(Fields fields) {
    if (!fields.has("tolerance") || !(fields.section("tolerance") instanceof Value.Mapping)) {
      return Tolerance.ofRelative(fields.get("tolerance", Checks::relative).orElse(0.0));
    }
    Fields bounds =
        Fields.of(fields.section("tolerance"), "tolerance", BOUNDS, Map.of(), fields.problems());
    if (bounds.keys().isEmpty()) {
      fields.refuse("tolerance", "tolerance needs 'relative', 'absolute' or both");
    }
    return new Tolerance(
        bounds.get("relative", Checks::relative).orElse(0.0),
        bounds
            .get(
                "absolute",
                text -> bound(text, Double.POSITIVE_INFINITY, "a difference of 0 or more"))
            .orElse(0.0));
  }

  private static double relative(String text) {
    return bound(text, 1, "a relative difference below 1");
  }

  private static double bound(String text, double limit, String what) {
    boolean isNumber = text.strip().matches("([0-9]+\\.?[0-9]*|\\.[0-9]+)([eEdD][+-]?[0-9]{1,3})?");
    if (!isNumber || Numbers.parse(text) >= limit) {
      throw new BadInputException("'" + text + "' is not " + what + ", such as 1e-9");
    }
    return Numbers.parse(text);
  }
}
