package reprise.campaign;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.files.BadInputException;
import reprise.results.Expectation;
import reprise.text.Spelling;
import reprise.yaml.Fields;
import reprise.yaml.Place;
import reprise.yaml.Problems;
import reprise.yaml.Scalars;
import reprise.yaml.Value;

/** Reads one entry of {@code experiments}. */
final class ExperimentReader {
  private static final String SAME_ACROSS = "same_across";
  static final List<String> KEYS =
      Stream.of(
              List.of("name", "runs", "pattern", "command", "script", "links", "steps"),
              Arrays.stream(Axis.values()).map(Axis::key).toList(),
              List.of(
                  "nondeterminism",
                  "grid",
                  "inputs",
                  "stdin",
                  "parameters",
                  "exclude",
                  "zip",
                  "env",
                  "timeout",
                  "expect",
                  "allow",
                  SAME_ACROSS,
                  "scaling"),
              PublishedReader.KEYS,
              Observation.KEYS,
              Checks.KEYS,
              SiteOverrides.KEYS)
          .flatMap(List::stream)
          .toList();

  private static final List<BigDecimal> DEFAULT_LEVELS =
      IntStream.rangeClosed(0, 10)
          .mapToObj(tenths -> BigDecimal.valueOf(tenths, 1).stripTrailingZeros())
          .toList();
  private final Fields fields;
  private final Path folder;
  private final List<String> variables = new ArrayList<>();

  private ExperimentReader(Fields fields, Path folder) {
    this.fields = fields;
    this.folder = folder;
  }

  static Optional<Experiment> read(Value value, int defaultRuns, Path folder, Problems problems) {
    int problemsBefore = problems.count();
    Fields fields = Fields.of(value, "an experiment", KEYS, KeyHints.IN_EXPERIMENT, problems);
    long kinds = Stream.of("pattern", "command", "script").filter(fields::has).count();
    if (kinds != 1) {
      // An unknown key may well be one of the three, misspelt.
      if (kinds > 1 || problems.count() == problemsBefore) {
        problems.add(
            value.place(), "an experiment needs exactly one of 'pattern', 'command' and 'script'");
      }
      return Optional.empty();
    }
    return new ExperimentReader(fields, folder)
        .read(value.place(), defaultRuns, problems.count() > problemsBefore);
  }

  /** Whether a key has a meaning for the pattern, or with null for a command. */
  static boolean applies(String key, @Nullable Benchmark pattern) {
    return switch (key) {
      case "pattern", "nondeterminism" -> pattern != null;
      case "grid" -> pattern == Benchmark.UNSTRUCTURED_MESH;
      case "command", "script", "inputs", "links", "stdin", SAME_ACROSS -> pattern == null;
      default ->
          Arrays.stream(Axis.values())
              .noneMatch(axis -> axis.key().equals(key) && !axis.appliesTo(pattern));
    };
  }

  private Optional<Experiment> read(Place place, int defaultRuns, boolean hasUnknownKeys) {
    Benchmark pattern = fields.get("pattern", Scalars.choice(Benchmark.class)).orElse(null);
    int runs = fields.get("runs", CampaignReader.RUNS).orElse(defaultRuns);
    Duration timeout = fields.get("timeout", Scalars::duration).orElse(Duration.ZERO);
    Expectation expect = fields.get("expect", Scalars.choice(Expectation.class)).orElse(null);
    if (pattern == null && fields.has("pattern")) {
      return Optional.empty();
    }
    for (String key : fields.keys()) {
      if (!applies(key, pattern)) {
        fields.refuse(
            key,
            "'"
                + key
                + "' has no meaning for "
                + (pattern == null
                    ? "a command; its own settings go under 'parameters'"
                    : "the pattern " + pattern.id()));
      }
    }

    var matrixReader = new MatrixReader(fields, pattern);
    Matrix matrix = matrixReader.read();
    if (matrix.points().stream()
        .anyMatch(
            point ->
                Tracing.of(point) == Tracing.OFF
                    && !point.getOrDefault("noise", "0").equals("0"))) {
      fields.refuse(
          "noise",
          "the tracer makes the noise, so it cannot go with 'tracing: off'; 'exclude' can leave"
              + " that cell out");
    }
    List<String> axes = List.copyOf(matrixReader.axisNames());
    variables.addAll(matrixReader.axisNames());
    variables.addAll(List.of(Text.RUN, Text.SEED));
    Workload workload =
        pattern == null ? program() : new Workload.BuiltIn(pattern, levels(), grid());
    if (pattern != null || fields.has("processes")) {
      matrix.points().forEach(point -> check(Shape.of(point), workload));
    } else if (!hasUnknownKeys
        && matrix.points().stream().anyMatch(point -> Tracing.of(point) != Tracing.OFF)) {
      refuseIfMeantForMpi(workload);
    }
    String name = fields.get("name", Scalars::word).orElseGet(() -> defaultName(workload));
    Observation observation = Observation.read(fields, axes, folder);
    boolean isUntraced =
        matrix.points().stream().anyMatch(point -> Tracing.of(point) == Tracing.OFF);
    if (!fields.has("outputs") && observation.keep() == Observation.Keep.OUTPUTS) {
      fields.refuse("keep", "this needs 'outputs', the files that a run makes");
    }
    if (!fields.has("outputs") && expect == Expectation.SAME_OUTPUTS && isUntraced) {
      fields.refuse(
          "expect", "with 'tracing: off' this needs 'outputs': files that a run makes, or stdout");
    }
    SiteOverrides overrides = SiteOverrides.read(fields, folder);
    boolean isSerial = pattern == null && !fields.has("processes");
    return Optional.of(
        new Experiment(
            name,
            place,
            runs,
            workload,
            matrix,
            environment(),
            timeout,
            expect,
            fields.list("allow", Scalars::word),
            sameAcross(axes, matrix),
            fields
                .get("scaling", Scalars.choice(Experiment.Scaling.class))
                .orElse(Experiment.Scaling.STRONG),
            PublishedReader.read(fields, workload, matrix),
            isSerial ? overrides.withoutLauncher() : overrides,
            observation,
            Step.read(fields, axes, folder)));
  }

  /** An axis may have one value, so that {@code --set} can try a campaign out on a part of it. */
  private List<String> sameAcross(List<String> axes, Matrix matrix) {
    List<String> named =
        fields.list(
            SAME_ACROSS,
            axis -> {
              if (!axes.contains(axis)) {
                throw new BadInputException(
                    "'" + axis + "' is no axis of this experiment" + Spelling.advice(axis, axes));
              }
              return axis;
            });
    long series =
        matrix.points().stream()
            .map(
                point ->
                    axes.stream().filter(axis -> !named.contains(axis)).map(point::get).toList())
            .distinct()
            .count();
    if (named.stream().anyMatch(matrix.varying()::contains) && series == matrix.points().size()) {
      fields.refuse(
          SAME_ACROSS,
          "no two cells differ only in "
              + String.join(" and ", named)
              + "; name the axes that move with it too");
    }
    return named;
  }

  private static String defaultName(Workload workload) {
    if (workload instanceof Workload.Program program) {
      return program.command().value().stream()
          .findFirst()
          .map(word -> word.toString().replaceAll(".*/", ""))
          .orElse("script");
    }
    return ((Workload.BuiltIn) workload).pattern().id();
  }

  private Workload.Program program() {
    int problemsBefore = fields.problems().count();
    List<Text> command = fields.wordsWithGlobs("command", folder, this::text, Text::literal);
    if (fields.has("command") && command.isEmpty() && fields.problems().count() == problemsBefore) {
      fields.refuse("command", "command is empty");
    } else if (LauncherNames.startsLine(command.stream().map(Text::toString).toList())) {
      fields.refuse(
          "command",
          "leave "
              + command.get(0)
              + " and its options out of command: Reprise starts the ranks, as many as 'processes'"
              + " says");
    }
    return new Workload.Program(
        new Workload.Written<>(
            command, fields.placeOf(fields.has("script") ? "script" : "command")),
        fields.get("script", ExperimentReader::script).orElse(""),
        new Workload.Written<>(fields.list("inputs", this::text), fields.placeOf("inputs")),
        new Workload.Written<>(fields.list("links", this::text), fields.placeOf("links")),
        fields
            .get("stdin", this::text)
            .map(file -> new Workload.Written<>(file, fields.placeOf("stdin")))
            .orElse(null));
  }

  private List<BigDecimal> levels() {
    if (!fields.has("nondeterminism")) {
      return DEFAULT_LEVELS;
    }
    return ValueLists.read(fields, "nondeterminism", level -> Scalars.share(level).toPlainString())
        .stream()
        .map(BigDecimal::new)
        .toList();
  }

  private List<Integer> grid() {
    int problemsBefore = fields.problems().count();
    List<Integer> grid = fields.list("grid", Scalars.count(1, 1_000_000));
    if (fields.has("grid") && grid.size() != 3 && fields.problems().count() == problemsBefore) {
      fields.refuse("grid", "grid needs three sizes, as in [4, 2, 2]");
    }
    return grid.size() == 3 ? grid : List.of();
  }

  /** For an experiment without {@code processes}. Whether its program has MPI shows in planning. */
  private void refuseIfMeantForMpi(Workload workload) {
    if (usesSitesLauncher(workload)) {
      fields.refuse("script", "$REPRISE_LAUNCH needs 'processes', the number of MPI ranks");
    }
    Stream.of("launcher", Axis.NODES.key())
        .filter(fields::has)
        .forEach(key -> fields.refuse(key, "this needs 'processes', the number of MPI ranks"));
  }

  private static boolean usesSitesLauncher(Workload workload) {
    return workload instanceof Workload.Program program
        && program.script().contains("REPRISE_LAUNCH");
  }

  private void check(Shape shape, Workload workload) {
    if (shape.isLeftToScript()) {
      if (!(workload instanceof Workload.Program program)
          || program.script().isEmpty()
          || usesSitesLauncher(workload)) {
        fields.refuse(
            "processes",
            "'"
                + Shape.ANY_PROCESSES
                + "' is only for a script that calls mpirun or another launcher itself");
      }
      return;
    }
    if (shape.nodes() > shape.processes()) {
      fields.refuse(
          "nodes",
          shape.nodes()
              + " nodes are more than the "
              + shape.processes()
              + " processes; 'zip' or 'exclude' can leave that cell out");
    }
    if (workload instanceof Workload.BuiltIn builtIn) {
      long places =
          builtIn.grid().stream().mapToLong(Integer::longValue).reduce(1, (a, b) -> a * b);
      if (shape.processes() < 2) {
        fields.refuse("processes", "a pattern needs at least 2 processes");
      } else if (!builtIn.grid().isEmpty() && places != shape.processes()) {
        fields.refuse(
            "grid",
            "the grid "
                + builtIn.grid()
                + " has "
                + places
                + " places, but there are "
                + shape.processes()
                + " processes");
      }
    }
  }

  private Map<String, Text> environment() {
    Fields env = Fields.open(fields.section("env"), "env", fields.problems());
    Map<String, Text> values = new TreeMap<>();
    for (String name : env.keys()) {
      if (!Text.NAME.matcher(name).matches()) {
        env.refuse(name, "'" + name + "' cannot be the name of an environment variable");
      }
      env.get(name, value -> EnvValue.parse(name, value, variables))
          .ifPresent(value -> values.put(name, value));
    }
    return values;
  }

  private Text text(String word) {
    return Text.parse(word, variables);
  }

  private static String script(String text) {
    if (text.isBlank()) {
      throw new BadInputException("this is empty");
    }
    return text;
  }
}
