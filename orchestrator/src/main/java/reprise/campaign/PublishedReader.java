package reprise.campaign;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import reprise.files.BadInputException;
import reprise.results.Claim;
import reprise.results.Published;
import reprise.text.Spelling;
import reprise.yaml.Fields;
import reprise.yaml.Scalars;
import reprise.yaml.Value;

/** Reads an experiment's {@code published_medians} and {@code claims}. */
final class PublishedReader {
  static final List<String> KEYS = List.of("published_medians", "claims");
  static final List<String> CLAIM_KEYS =
      List.of("zero_at", "trend", "pearson", "spearman", "median", "at", "within");

  private final Fields claim;
  private final List<BigDecimal> levels;

  private PublishedReader(Fields claim, List<BigDecimal> levels) {
    this.claim = claim;
    this.levels = levels;
  }

  static Published read(Fields fields, Workload workload, Matrix matrix) {
    List<BigDecimal> levels =
        workload instanceof Workload.BuiltIn pattern ? pattern.levels() : List.of();
    List<Double> medians =
        fields.list("published_medians", text -> Scalars.number(text).doubleValue());
    // A trial with --set may well take other levels.
    boolean isOverridden = fields.placeOf("nondeterminism").isOption();
    if (!medians.isEmpty() && medians.size() != levels.size() && !isOverridden) {
      fields.refuse(
          "published_medians",
          "there are " + medians.size() + " published medians for " + levels.size() + " levels");
    }
    List<Claim> claims = new ArrayList<>();
    for (Value entry : fields.value("claims").map(Fields::items).orElse(List.of())) {
      var reader =
          new PublishedReader(
              Fields.of(entry, "a claim", CLAIM_KEYS, Map.of(), fields.problems()), levels);
      reader
          .claim()
          .ifPresent(
              claim -> {
                claims.add(claim);
                reader.refuseLuckyZero(claim, workload, matrix);
              });
    }
    return new Published(isOverridden ? List.of() : medians, claims);
  }

  private Optional<Claim> claim() {
    List<String> kinds = CLAIM_KEYS.subList(0, 5).stream().filter(claim::has).toList();
    if (kinds.size() != 1) {
      claim.refuse("", "a claim has exactly one of " + String.join(", ", CLAIM_KEYS.subList(0, 5)));
      return Optional.empty();
    }
    String kind = kinds.get(0);
    boolean isNumber = !kind.equals("zero_at") && !kind.equals("trend");
    if (claim.has("within") != isNumber || claim.has("at") != kind.equals("median")) {
      claim.refuse(
          kind,
          "write {zero_at: [0]}, {trend: rising}, {pearson: 0.9, within: 0.1} or {median: 290, at:"
              + " 1, within: 10%}");
      return Optional.empty();
    }
    if (kind.equals("trend")) {
      return claim.get(kind, PublishedReader::rising);
    }
    List<Double> named =
        claim.list(isNumber ? "at" : kind, this::level).stream().distinct().toList();
    int written = claim.value(isNumber ? "at" : kind).map(Fields::items).map(List::size).orElse(1);
    if (written == 0 || (isNumber && written > 1)) {
      claim.refuse(
          kind, "this claim needs " + (isNumber ? "one level" : "a level") + " of the pattern");
    }
    if (!isNumber) {
      return Optional.of(new Claim(Claim.Kind.ZERO_AT, named, 0, 0));
    }
    return claim
        .get(kind, Scalars::number)
        .flatMap(
            value ->
                claim
                    .get("within", text -> tolerance(text, value))
                    .map(
                        tolerance ->
                            new Claim(
                                Scalars.choice(Claim.Kind.class).apply(kind),
                                named,
                                value.doubleValue(),
                                tolerance)));
  }

  private static Claim rising(String trend) {
    if (!Spelling.normal(trend).equals("rising")) {
      throw new BadInputException("the only trend that can be claimed is 'rising'");
    }
    return new Claim(Claim.Kind.RISING, List.of(), 0, 0);
  }

  private double level(String text) {
    BigDecimal level = Scalars.share(text);
    if (levels.stream().noneMatch(known -> known.compareTo(level) == 0)) {
      throw new BadInputException(text + " is not among the experiment's levels of nondeterminism");
    }
    return level.doubleValue();
  }

  private static double tolerance(String text, BigDecimal value) {
    return (text.strip().endsWith("%") ? Scalars.share(text).multiply(value) : Scalars.number(text))
        .abs()
        .doubleValue();
  }

  /** With two wildcards a distance of 0 is one machine's luck, which does not carry over. */
  private void refuseLuckyZero(Claim made, Workload workload, Matrix matrix) {
    if (made.kind() != Claim.Kind.ZERO_AT || !(workload instanceof Workload.BuiltIn builtIn)) {
      return;
    }
    for (Map<String, String> point : matrix.points()) {
      int processes = Shape.of(point).processes();
      // One racy round of mcb_grid is enough.
      int senders = builtIn.pattern() == Benchmark.MCB_GRID ? 20 : processes - 1;
      made.levels().stream()
          .filter(
              level ->
                  BigDecimal.valueOf(level).multiply(BigDecimal.valueOf(senders)).intValue() > 1)
          .forEach(
              level ->
                  claim.refuse(
                      "zero_at",
                      "at level "
                          + level
                          + " with "
                          + processes
                          + " processes receives can race, so a distance of 0 would be luck"));
    }
  }
}
