package reprise.campaign;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.files.BadInputException;
import reprise.flag.Flagging;
import reprise.slice.Selection;
import reprise.slice.Slicing;
import reprise.text.Spelling;
import reprise.yaml.Fields;
import reprise.yaml.Problems;
import reprise.yaml.Scalars;
import reprise.yaml.Value;

/** Reads one rule for slicing, flagging or selecting. */
final class Policies {
  private static final Pattern RANGE =
      Pattern.compile("(-?[0-9]{1,9})(?: ?(?:-|\\.\\.) ?(-?[0-9]{1,9}))?");
  private static final int MOST = 1_000_000_000;

  private Policies() {}

  static Optional<Slicing> slicing(Value value, Problems problems) {
    Optional<Slicing.Policy> policy = policy(value, "slicing", Slicing.Policy.class, problems);
    if (policy.isEmpty()) {
      return Optional.empty();
    }
    List<String> clocks =
        policy.get() == Slicing.Policy.WINDOWS || policy.get() == Slicing.Policy.BEFORE_BARRIERS
            ? List.of("logical", "wall", "vertices")
            : List.of();
    Fields fields =
        settings(
            value,
            policy.get(),
            Stream.of(
                    clocks,
                    policy.get() == Slicing.Policy.WINDOWS ? List.of("overlap") : List.<String>of(),
                    List.of("ranks", "endpoints"))
                .flatMap(List::stream)
                .toList(),
            problems);
    List<String> given = clocks.stream().filter(fields::has).toList();
    if (!clocks.isEmpty() && given.size() != 1) {
      fields.refuse(
          "policy",
          "this slicing needs one length: 'logical', 'wall' or 'vertices', as in {policy: windows,"
              + " wall: 100ms}");
      return Optional.empty();
    }
    Slicing.Clock clock =
        given.isEmpty()
            ? Slicing.Clock.LOGICAL
            : Scalars.choice(Slicing.Clock.class).apply(given.get(0));
    Function<String, Long> span =
        clock == Slicing.Clock.WALL
            ? text -> Axis.noiseMicros(text) * 1000
            : Scalars.count(0, MOST).andThen(Integer::longValue);
    long overlap = fields.get("overlap", span).orElse(0L);
    Optional<Long> length = given.isEmpty() ? Optional.of(0L) : fields.get(given.get(0), span);
    if (!given.isEmpty() && length.filter(ticks -> ticks <= overlap).isPresent()) {
      fields.refuse(
          given.get(0), "a slice must be longer than " + (overlap == 0 ? "0" : "its overlap"));
    }
    return length.map(
        ticks ->
            new Slicing(
                policy.get(),
                clock,
                ticks,
                overlap,
                selection(fields, "ranks", 0),
                fields.get("endpoints", Scalars::truth).orElse(true)));
  }

  static Optional<Flagging> flagging(Value value, Problems problems) {
    return policy(value, "a flag", Flagging.Policy.class, problems)
        .map(
            policy ->
                flagging(
                    policy,
                    settings(
                        value,
                        policy,
                        switch (policy) {
                          case ALL, LARGEST -> List.of();
                          case RISING_MEDIAN, MEDIAN_ABOVE -> List.of("threshold");
                          case KOLMOGOROV_SMIRNOV -> List.of("significance");
                          case RANDOM -> List.of("count", "seed");
                          case WINDOW -> List.of("width", "count", "stop");
                          case BINARY_SEGMENTATION -> List.of("count", "stop");
                        },
                        problems)));
  }

  private static Flagging flagging(Flagging.Policy policy, Fields fields) {
    boolean isRandom = policy == Flagging.Policy.RANDOM;
    double threshold =
        policy == Flagging.Policy.KOLMOGOROV_SMIRNOV
            ? fields.get("significance", Scalars::share).map(BigDecimal::doubleValue).orElse(1e-4)
            : fields.get("threshold", Scalars::number).map(BigDecimal::doubleValue).orElse(0.0);
    return new Flagging(
        policy,
        threshold,
        fields.get("count", Scalars.count(1, MOST)).orElse(isRandom ? 10 : 0),
        fields.get("seed", Scalars.count(0, MOST)).orElse(1),
        fields.get("width", Scalars.count(2, MOST)).orElse(10),
        fields.get("stop", Scalars.choice(Flagging.Stop.class)).orElse(Flagging.Stop.PENALTY));
  }

  private static <E extends Enum<E>> Optional<E> policy(
      Value value, String subject, Class<E> type, Problems problems) {
    Fields fields = Fields.open(value, subject, problems);
    if (!fields.has("policy") && value instanceof Value.Mapping) {
      fields.refuse("policy", subject + " needs a 'policy'");
    }
    return fields.get("policy", Scalars.choice(type));
  }

  private static Fields settings(
      Value value, Enum<?> policy, List<String> keys, Problems problems) {
    return Fields.of(
        value,
        "the policy " + Spelling.normal(policy.name()),
        Stream.concat(Stream.of("policy"), keys.stream()).toList(),
        Map.of(),
        problems);
  }

  /** Numbers and ranges, as a list or with commas: 0-3,8. */
  static Selection selection(Fields fields, String key, int least) {
    return new Selection(
        fields
            .list(
                key,
                text ->
                    Spelling.normal(text).equals("all")
                        ? List.<Selection.Range>of()
                        : Arrays.stream(text.split(",", -1))
                            .map(part -> range(part.strip(), least))
                            .toList())
            .stream()
            .flatMap(List::stream)
            .toList());
  }

  private static Selection.Range range(String text, int least) {
    Matcher ends = RANGE.matcher(text);
    if (ends.matches()) {
      var range =
          new Selection.Range(
              Integer.parseInt(ends.group(1)),
              Integer.parseInt(requireNonNullElse(ends.group(2), ends.group(1))));
      if (least <= range.from() && range.from() <= range.to()) {
        return range;
      }
    }
    throw new BadInputException(
        "'" + text + "' is not a number from " + least + " or a rising range such as 1-5");
  }
}
