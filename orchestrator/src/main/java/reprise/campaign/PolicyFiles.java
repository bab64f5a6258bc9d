package reprise.campaign;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import reprise.files.BadInputException;
import reprise.flag.Flagging;
import reprise.kernel.Kernel;
import reprise.slice.Slicing;
import reprise.text.Spelling;
import reprise.yaml.Fields;
import reprise.yaml.Problems;
import reprise.yaml.Scalars;
import reprise.yaml.Value;
import reprise.yaml.YamlReader;

/**
 * Reads ANACIN-X's JSON files of slicing, kernel and anomaly policies, by putting them in our
 * terms.
 */
final class PolicyFiles {
  private static final Map<String, String> SLICINGS =
      new TreeMap<>(
          Map.of(
              "barrier_delimited_full",
              "barriers",
              "barrier_delimited_fixed_len",
              "before_barriers",
              "barrier_delimited_fixed_num_vertices",
              "before_barriers",
              "fixed_len_overlapping",
              "windows"));
  private static final Map<String, String> FLAGS =
      new TreeMap<>(
          Map.of(
              "all",
              "all",
              "naive_max",
              "largest",
              "increasing_median",
              "rising_median",
              "median_exceeds_threshold",
              "median_above",
              "kolmogorov_smirnov",
              "kolmogorov_smirnov",
              "random",
              "random",
              "ruptures_window_based",
              "window",
              "ruptures_binary_segmentation",
              "binary_segmentation"));

  private final Locations locations;
  private final Problems problems;
  final List<Path> read = new ArrayList<>();

  PolicyFiles(Locations locations, Problems problems) {
    this.locations = locations;
    this.problems = problems;
  }

  static boolean isNamedBy(Value value) {
    return value instanceof Value.Scalar name
        && name.text().toLowerCase(Locale.ROOT).endsWith(".json");
  }

  List<String> kernels(Value name) throws IOException {
    List<String> ids = new ArrayList<>();
    for (Fields kernel : entries(name, "kernels")) {
      Fields settings =
          Fields.of(
              kernel.section("params"), "params", List.of("label", "n_iters"), Map.of(), problems);
      String rest =
          Stream.of("label", "n_iters")
              .flatMap(key -> settings.get(key, Scalars::word).stream())
              .map(word -> "-" + word)
              .collect(joining());
      kernel
          .get("name", family -> Kernel.parse(family.replace("wlst", "wl") + rest).id())
          .ifPresent(ids::add);
    }
    return ids;
  }

  List<Flagging> flags(Value name) throws IOException {
    List<Flagging> flags = new ArrayList<>();
    for (Fields entry : entries(name, "policies")) {
      Fields settings =
          Fields.of(
              entry.section("params"),
              "params",
              List.of(
                  "threshold",
                  "n_samples",
                  "model",
                  "width",
                  "n_change_points",
                  "penalty",
                  "epsilon"),
              Map.of(),
              problems);
      if (!settings.get("model", Scalars::word).orElse("l2").equals("l2")) {
        settings.refuse("model", "change points are found only with the model l2");
      }
      var ours = new Translation(settings);
      ours.copy("threshold", "threshold");
      ours.copy("n_samples", "count");
      if (settings
          .get("n_change_points", Scalars::word)
          .filter(count -> !count.equals("unknown"))
          .isPresent()) {
        ours.copy("n_change_points", "count");
      }
      if (settings.get("epsilon", Scalars::truth).orElse(false)) {
        ours.put("epsilon", "stop", "residual");
      }
      entry
          .get("name", word -> translate(word, FLAGS))
          .ifPresent(
              policy -> {
                if (policy.equals("window")) {
                  ours.copy("width", "width");
                }
                ours.put("name", "policy", policy);
                Policies.flagging(ours.mapping, problems).ifPresent(flags::add);
              });
    }
    return flags;
  }

  Optional<Slicing> slicing(Value name) throws IOException {
    Optional<Fields> file =
        open(name, "policy")
            .map(
                root ->
                    Fields.of(
                        root,
                        "a slicing policy",
                        List.of(
                            "policy",
                            "clock",
                            "slice_len",
                            "slice_overlap",
                            "n_vertices",
                            "ranks",
                            "include_endpoints"),
                        Map.of(),
                        problems));
    return file.flatMap(
        fields ->
            fields
                .get("policy", word -> translate(word, SLICINGS))
                .flatMap(
                    policy -> {
                      var ours = new Translation(fields);
                      ours.put("policy", "policy", policy);
                      ours.copy("ranks", "ranks");
                      ours.copy("include_endpoints", "endpoints");
                      ours.copy("n_vertices", "vertices");
                      Slicing.Clock clock =
                          fields
                              .get("clock", Scalars.choice(Slicing.Clock.class))
                              .orElse(Slicing.Clock.LOGICAL);
                      String unit = clock == Slicing.Clock.WALL ? "s" : "";
                      Map.of("slice_len", Spelling.normal(clock.name()), "slice_overlap", "overlap")
                          .forEach(
                              (theirs, key) ->
                                  fields
                                      .get(theirs, Scalars::number)
                                      .ifPresent(
                                          length ->
                                              ours.put(
                                                  theirs, key, length.toPlainString() + unit)));
                      return Policies.slicing(ours.mapping, problems);
                    }));
  }

  /** A rule in our terms whose values keep their places in the file. */
  private static final class Translation {
    private final Fields theirs;
    Value.Mapping mapping;

    Translation(Fields theirs) {
      this.theirs = theirs;
      mapping = new Value.Mapping(Map.of(), theirs.placeOf(""));
    }

    void copy(String theirKey, String key) {
      theirs.value(theirKey).ifPresent(value -> mapping = mapping.with(key, value));
    }

    void put(String theirKey, String key, String text) {
      mapping = mapping.with(key, new Value.Scalar(text, true, theirs.placeOf(theirKey)));
    }
  }

  private static String translate(String word, Map<String, String> names) {
    String ours = names.get(word);
    if (ours == null) {
      throw new BadInputException(
          "'" + word + "' is not known" + Spelling.advice(word, names.keySet()));
    }
    return ours;
  }

  private List<Fields> entries(Value name, String key) throws IOException {
    List<Fields> entries =
        open(name, key)
            .map(root -> Fields.items(requireNonNull(root.get(key))))
            .orElse(List.of())
            .stream()
            .map(
                entry ->
                    Fields.of(
                        entry, "an entry of " + key, List.of("name", "params"), Map.of(), problems))
            .toList();
    entries.stream()
        .filter(entry -> !entry.has("name"))
        .forEach(entry -> entry.refuse("name", "this entry needs a 'name'"));
    return entries;
  }

  /** Empty unless the file is there and has the key that marks its kind. */
  private Optional<Value.Mapping> open(Value name, String key) throws IOException {
    Path file = locations.locate(((Value.Scalar) name).text());
    if (!Files.isRegularFile(file)) {
      problems.add(name.place(), "there is no policy file " + file);
      return Optional.empty();
    }
    read.add(file);
    if (YamlReader.readJson(file, problems) instanceof Value.Mapping root
        && root.get(key) != null) {
      return Optional.of(root);
    }
    problems.add(
        name.place(), file + " is not the right kind of policy file: it has no '" + key + "'");
    return Optional.empty();
  }
}
