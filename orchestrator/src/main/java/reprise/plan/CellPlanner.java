package reprise.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.campaign.Axis;
import reprise.campaign.Campaign;
import reprise.campaign.Experiment;
import reprise.campaign.Observation;
import reprise.campaign.Shape;
import reprise.campaign.Text;
import reprise.campaign.Tool;
import reprise.campaign.Tracing;
import reprise.campaign.Workload;
import reprise.manifest.PlannedCell;
import reprise.manifest.PlannedStep;
import reprise.manifest.Recipe;
import reprise.results.CellResult;
import reprise.site.Site;
import reprise.storage.BadInputException;
import reprise.storage.Fingerprint;
import reprise.toolchain.Compiler;
import reprise.toolchain.Executable;
import reprise.trace.TraceFile;
import reprise.yaml.Problems;

/** Finds all that one cell's runs depend on, for its fingerprint and its recipe. */
final class CellPlanner {
  private final Campaign.Cell cell;
  private final Experiment experiment;
  private final Sources sources;
  private final Site.Software software;
  private final Map<String, String> variables;
  private final Map<String, String> ingredients = new TreeMap<>();
  private final Map<String, Text> env = new TreeMap<>();
  private final Map<String, String> verified = new TreeMap<>();
  private final Map<String, String> links = new TreeMap<>();
  private final Snapshot snapshot;
  private final ArgumentFiles arguments;
  private final Observation observation;
  private String executable = "";
  private String script = "";
  private String linkage = "";

  CellPlanner(Campaign.Cell cell, Site site, Sources sources) throws IOException {
    this.cell = cell;
    this.sources = sources;
    experiment = cell.experiment();
    software = site.software().with(experiment.overrides());
    variables = sources.toolchains.environment(software).variables();
    snapshot = new Snapshot(sources.digests);
    arguments = new ArgumentFiles(sources, cell.id(), snapshot);
    Observation given = experiment.observation();
    observation =
        new Observation(
            given.metrics(),
            bound(given.outputs()),
            given.success(),
            given.keep(),
            given.maxTraceBytes(),
            given.tools().stream()
                .map(tool -> new Tool(tool.kind(), bound(tool.words())))
                .toList());
  }

  private List<Text> bound(List<Text> words) {
    return words.stream().map(word -> word.bind(cell.point())).toList();
  }

  /** {@code twins} counts the cells so far by their content. Empty if anything is wrong. */
  Optional<PlannedCell> plan(Map<String, Integer> twins, List<PlannedStep> steps)
      throws IOException {
    if (cell.point().containsKey(Axis.THREADS.key())) {
      env.put("OMP_NUM_THREADS", Text.literal(cell.point().get(Axis.THREADS.key())));
    }
    experiment.env().forEach((name, value) -> env.put(name, value.bind(cell.point())));
    List<Double> levels = List.of();
    if (experiment.workload() instanceof Workload.BuiltIn builtIn) {
      addPattern(builtIn);
      levels = builtIn.levels().stream().map(BigDecimal::doubleValue).toList();
    } else {
      addProgram((Workload.Program) experiment.workload());
    }
    sources.problems.check(experiment.place(), this::addEnvironmentAndTools);
    if (sources.problems.count() > 0) {
      return Optional.empty();
    }
    var subject =
        new CellResult.Subject(
            cell.id(),
            experiment.name(),
            cell.point(),
            experiment.runs(),
            experiment.expect(),
            experiment.allow(),
            experiment.published());
    return Optional.of(
        new PlannedCell(
            subject,
            fingerprint(twins),
            ingredients,
            Shape.of(cell.point()),
            experiment.overrides(),
            levels,
            recipe(),
            steps));
  }

  private void addPattern(Workload.BuiltIn builtIn) throws IOException {
    Compiler.Built built = sources.toolchains.compiler(software).pattern(builtIn.pattern());
    executable = sources.ship(built);
    ingredients.put("the pattern, its compiler or the MPI library", built.fingerprint());
    List<String> words = new ArrayList<>(List.of("seed=${seed}"));
    Arrays.stream(Axis.values())
        .filter(axis -> axis.isPatternSetting() && cell.point().containsKey(axis.key()))
        .forEach(axis -> words.add(axis.key() + "=" + cell.point().get(axis.key())));
    if (!builtIn.grid().isEmpty()) {
      words.add("grid=" + builtIn.grid().stream().map(String::valueOf).collect(joining("x")));
    }
    builtIn.levels().forEach(level -> words.add(level.toPlainString()));
    words.forEach(word -> arguments.arguments.add(Text.parse(word, List.of(Text.SEED))));
    arguments.meanings.addAll(words);
  }

  private void addProgram(Workload.Program program) throws IOException {
    Problems problems = sources.problems;
    for (Text entry : program.links().value()) {
      problems.check(program.links().place(), () -> addLinks(sources.filesOf(resolve(entry))));
    }
    for (Text entry : program.inputs().value()) {
      problems.check(
          program.inputs().place(),
          () -> {
            for (Map.Entry<Path, Path> file : sources.filesOf(resolve(entry)).entrySet()) {
              snapshot.add(file.getKey(), file.getValue());
            }
          });
    }
    Workload.Written<Text> stdin = program.stdin();
    if (stdin != null) {
      problems.check(
          stdin.place(), () -> snapshot.setStdin(sources.campaign.locate(resolve(stdin.value()))));
    }
    problems.check(
        program.command().place(),
        program.script().isEmpty()
            ? () -> addCommand(bound(program.command().value()))
            : () -> addScript(program.script()));
  }

  /** The files come with their folders first, and one link to a folder covers all in it. */
  private void addLinks(Map<Path, Path> files) throws IOException {
    for (Map.Entry<Path, Path> file : files.entrySet()) {
      if (file.getKey().toString().isEmpty()) {
        throw new BadInputException(
            "the campaign's whole folder cannot be linked; name what is in it");
      }
      if (snapshot.leaveToLink(file.getKey())) {
        links.put(file.getKey().toString(), file.getValue().toAbsolutePath().toString());
      }
      if (Files.isRegularFile(file.getValue())) {
        ingredients.put("the linked file " + file.getKey(), sources.digestOfLarge(file.getValue()));
      }
    }
  }

  private void addCommand(List<Text> command) throws IOException {
    Executable found = addExecutable(resolve(command.get(0)), "the executable");
    executable = found.path();
    linkage = found.linkage();
    for (Text argument : command.subList(1, command.size())) {
      arguments.add(argument, variables);
    }
  }

  private Executable addExecutable(String name, String role) throws IOException {
    Map<String, String> searchPaths = new HashMap<>();
    Stream.of("PATH", "LD_LIBRARY_PATH", "LD_PRELOAD")
        .filter(env::containsKey)
        .forEach(variable -> searchPaths.put(variable, resolve(requireNonNull(env.get(variable)))));
    Executable found = sources.executable(name, software, searchPaths);
    verified.putAll(found.filesToVerify());
    ingredients.put(role, found.digest());
    ingredients.put("a library of " + role, found.librariesFingerprint());
    return found;
  }

  /** Axes reach a script as variables, so that no value is ever read as shell code. */
  private void addScript(String text) throws IOException {
    script = text.replace("${" + Text.ENVIRONMENT_PREFIX, "${");
    ingredients.put("the script", Fingerprint.of(text));
    cell.point().keySet().stream()
        .filter(Text.NAME.asMatchPredicate())
        .forEach(
            axis -> env.putIfAbsent(axis, Text.literal(requireNonNull(cell.point().get(axis)))));
    Stream.of(Text.RUN, Text.SEED)
        .forEach(name -> env.put(name, Text.parse("${" + name + "}", List.of(name))));
    ScriptWords.environmentNames(text)
        .forEach(
            name ->
                env.putIfAbsent(
                    name, Text.parse("${" + Text.ENVIRONMENT_PREFIX + name + "}", List.of())));

    var words = ScriptWords.of(text, cell.point(), variables, sources.campaign.folder());
    for (String word : words.all()) {
      arguments.add(Text.literal(word), variables);
    }
    arguments.arguments.clear();
    int count = 0;
    for (String program : words.launched()) {
      linkage = addExecutable(program, "program " + ++count + " of the script").linkage();
    }
  }

  private void addEnvironmentAndTools() throws IOException {
    env.forEach(
        (name, value) ->
            ingredients.put(
                "the variable " + name, Fingerprint.of(value.bindEnvironment(variables))));
    int count = 0;
    for (Tool tool : observation.tools()) {
      String role = "tool " + ++count;
      Executable program = sources.executable(resolve(tool.words().get(0)), software, Map.of());
      // A wrapper is usually the user's own, while the others differ between nodes of one cluster.
      String digest = tool.kind() == Tool.Kind.WRAPPER ? program.digest() : tool.kind().name();
      ingredients.put(
          role,
          Fingerprint.of(
              digest,
              Fingerprint.ofAll(
                  tool.words().stream()
                      .skip(1)
                      .map(word -> word.bindEnvironment(variables))
                      .toList())));
    }
  }

  private String resolve(Text word) {
    return word.bind(cell.point()).resolve(variables);
  }

  private String fingerprint(Map<String, Integer> twins) {
    ingredients.put("the trace format", String.valueOf(TraceFile.FORMAT));
    ingredients.put("the arguments", Fingerprint.ofAll(arguments.meanings));
    ingredients.putAll(snapshot.ingredients());
    cell.point().entrySet().stream()
        .filter(axis -> !Axis.isAsIfAbsent(axis.getKey(), axis.getValue()))
        .forEach(axis -> ingredients.put("the axis " + axis.getKey(), axis.getValue()));
    if (!observation.success().isEmpty()) {
      ingredients.put("success", observation.success());
    }
    if (observation.maxTraceBytes() > 0) {
      ingredients.put("max_trace_size", String.valueOf(observation.maxTraceBytes()));
    }
    // Files that are not kept cannot be looked at again.
    if (observation.keep() != Observation.Keep.ALL) {
      ingredients.put(
          "what is kept",
          Fingerprint.of(observation.keep(), Fingerprint.ofAll(observation.outputs())));
    }
    // Two experiments with the same content, such as a control, each get runs of their own.
    int earlierTwins = twins.merge(Fingerprint.ofMap(ingredients), 1, Integer::sum) - 1;
    if (earlierTwins > 0) {
      ingredients.put("the number of equal cells before it", String.valueOf(earlierTwins));
    }
    return Fingerprint.ofMap(ingredients);
  }

  private Recipe recipe() throws IOException {
    sources.ship(snapshot);
    List<String> names =
        Stream.of(
                arguments.arguments.stream(),
                env.values().stream(),
                observation.tools().stream().flatMap(tool -> tool.words().stream()))
            .flatMap(words -> words.flatMap(Text::environmentNames))
            .distinct()
            .sorted()
            .toList();
    String values = names.stream().map(name -> variables.get(name) + "\0").collect(joining());
    return new Recipe(
        executable,
        arguments.arguments,
        script,
        env,
        experiment.timeout().toMillis(),
        new Recipe.RunFiles(snapshot.filesPath(), snapshot.stdinPath(), links),
        tracer(),
        observation,
        new Recipe.Guard(verified, arguments.outside, names, Fingerprint.sha256(values), linkage));
  }

  private Recipe.@Nullable Tracer tracer() throws IOException {
    Tracing tracing = Tracing.of(cell.point());
    if (tracing == Tracing.OFF) {
      return null;
    }
    Compiler compiler = sources.toolchains.compiler(software);
    return new Recipe.Tracer(
        sources.ship(compiler.tracer()),
        compiler.identity(),
        compiler.mpiVersion(),
        compiler.version(),
        tracing == Tracing.CALLSTACKS,
        Axis.noiseMicros(cell.point().getOrDefault(Axis.NOISE.key(), "0")));
  }
}
