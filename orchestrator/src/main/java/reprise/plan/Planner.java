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
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import reprise.campaign.Axis;
import reprise.campaign.Campaign;
import reprise.campaign.Experiment;
import reprise.campaign.Shape;
import reprise.campaign.Text;
import reprise.campaign.Workload;
import reprise.kernel.Kernel;
import reprise.manifest.Intent;
import reprise.manifest.PlannedCell;
import reprise.manifest.Recipe;
import reprise.results.CellResult;
import reprise.site.Site;
import reprise.storage.Fingerprint;
import reprise.storage.Folders;
import reprise.storage.Memo;
import reprise.storage.Publication;
import reprise.store.LaunchFolder;
import reprise.store.ResultsDirectory;
import reprise.toolchain.Compiler;
import reprise.toolchain.Executable;
import reprise.toolchain.JobEnvironment;
import reprise.toolchain.Toolchains;
import reprise.trace.TraceFile;
import reprise.yaml.Problems;
import reprise.yaml.Scalars;

/**
 * Turns a campaign into cells with fingerprints. It reads, and writes nothing but the build cache.
 */
public final class Planner {
  private record Lookup(String name, Site.Software software, Map<String, String> searchPaths) {}

  private final Campaign campaign;
  private final Site site;
  private final ResultsDirectory directory;
  private final Toolchains toolchains;
  private final Problems problems = new Problems();
  private final Map<String, Publication.Author> assets = new LinkedHashMap<>();
  private final Memo<Path, String> digests = new Memo<>();
  private final Memo<String, Map<Path, Path>> inputs = new Memo<>();
  private final Memo<Lookup, Executable> executables = new Memo<>();
  private final Map<String, Integer> twins = new HashMap<>();

  private Planner(Campaign campaign, Site site, ResultsDirectory directory, Toolchains toolchains) {
    this.campaign = campaign;
    this.site = site;
    this.directory = directory;
    this.toolchains = toolchains;
  }

  public static Plan plan(
      Campaign campaign, Site site, ResultsDirectory directory, Toolchains toolchains)
      throws IOException {
    var planner = new Planner(campaign, site, directory, toolchains);
    List<PlannedCell> cells = new ArrayList<>();
    for (Campaign.Cell cell : campaign.cells()) {
      planner.new CellPlanner(cell).plan().ifPresent(cells::add);
    }
    planner.problems.throwIfAny();

    String copy =
        ResultsDirectory.CAMPAIGNS
            + "/"
            + Fingerprint.of(HexFormat.of().formatHex(campaign.source()));
    planner.assets.put(
        copy, draft -> Files.write(draft.resolve("campaign.yaml"), campaign.source()));
    Optional<LaunchFolder> latest = directory.latestLaunch();
    var intent =
        new Intent(
            Intent.FORMAT,
            campaign.name(),
            copy + "/campaign.yaml",
            campaign.settings(),
            campaign.kernels().stream().map(Kernel::id).toList(),
            site,
            latest.isPresent() ? latest.get().intent().retryBefore() : 0,
            Intent.Allowance.AS_GIVEN,
            cells);
    return new Plan(intent, planner.assets);
  }

  /** Returns the built file's path in the results directory. */
  private String ship(Compiler.Built built) {
    String folder = ResultsDirectory.BUILDS + "/" + built.fingerprint();
    assets.put(
        folder,
        draft -> {
          for (String name : Folders.names(built.folder())) {
            Files.copy(built.folder().resolve(name), draft.resolve(name));
          }
        });
    return folder + "/" + built.file();
  }

  private final class CellPlanner {
    private final Campaign.Cell cell;
    private final Experiment experiment;
    private final Site.Software software;
    private final JobEnvironment environment;
    private final Map<String, String> ingredients = new TreeMap<>();
    private final Map<String, Text> env = new TreeMap<>();
    private final Snapshot snapshot = new Snapshot(digests);
    private final ArgumentFiles arguments;
    private String executable = "";
    private Map<String, String> verified = Map.of();

    CellPlanner(Campaign.Cell cell) throws IOException {
      this.cell = cell;
      experiment = cell.experiment();
      software = site.software().with(experiment.overrides());
      environment = toolchains.environment(software);
      arguments = new ArgumentFiles(campaign.folder(), cell.id(), directory, snapshot, digests);
    }

    Optional<PlannedCell> plan() throws IOException {
      Map<String, String> variables = environment.variables();
      if (cell.point().containsKey(Axis.THREADS.key())) {
        env.put("OMP_NUM_THREADS", Text.literal(cell.point().get(Axis.THREADS.key())));
      }
      experiment.env().forEach((name, value) -> env.put(name, value.bind(cell.point())));
      problems.check(
          experiment.place(),
          () ->
              env.forEach(
                  (name, value) ->
                      ingredients.put(
                          "the variable " + name,
                          Fingerprint.of(value.bindEnvironment(variables)))));
      List<Double> levels = List.of();
      if (experiment.workload() instanceof Workload.BuiltIn builtIn) {
        addPattern(builtIn);
        levels = builtIn.levels().stream().map(BigDecimal::doubleValue).toList();
      } else {
        addProgram((Workload.Program) experiment.workload());
      }
      if (problems.count() > 0) {
        return Optional.empty();
      }
      var subject =
          new CellResult.Subject(
              cell.id(), experiment.name(), cell.point(), experiment.runs(), experiment.expect());
      return Optional.of(
          new PlannedCell(
              subject,
              fingerprint(),
              ingredients,
              Shape.of(cell.point()),
              experiment.overrides(),
              levels,
              recipe()));
    }

    private void addPattern(Workload.BuiltIn builtIn) throws IOException {
      Compiler.Built built = toolchains.compiler(software).pattern(builtIn.pattern());
      executable = ship(built);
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
      List<Text> command = program.command().value();
      problems.check(
          program.command().place(),
          () -> {
            Executable found = find(resolve(command.get(0)));
            executable = found.path();
            verified = found.filesToVerify();
            ingredients.put("the executable", found.digest());
            ingredients.put("a library of the executable", found.librariesFingerprint());
            for (Text argument : command.subList(1, command.size())) {
              arguments.add(argument.bind(cell.point()), environment.variables());
            }
          });
      for (Text entry : program.inputs().value()) {
        problems.check(
            program.inputs().place(),
            () -> {
              for (Map.Entry<Path, Path> file :
                  inputs.get(resolve(entry), new InputFinder(campaign)::find).entrySet()) {
                snapshot.add(file.getKey(), file.getValue());
              }
            });
      }
      Workload.Written<Text> stdin = program.stdin();
      if (stdin != null) {
        problems.check(
            stdin.place(),
            () -> snapshot.setStdin(Scalars.path(campaign.folder(), resolve(stdin.value()))));
      }
    }

    private Executable find(String name) throws IOException {
      Map<String, String> searchPaths = new HashMap<>();
      Stream.of("PATH", "LD_LIBRARY_PATH", "LD_PRELOAD")
          .filter(env::containsKey)
          .forEach(
              variable -> searchPaths.put(variable, resolve(requireNonNull(env.get(variable)))));
      return executables.get(
          new Lookup(name, software, searchPaths),
          lookup -> Executable.find(name, campaign.folder(), environment.with(searchPaths)));
    }

    private String resolve(Text word) {
      return word.bind(cell.point()).resolve(environment.variables());
    }

    private String fingerprint() {
      ingredients.put("the trace format", String.valueOf(TraceFile.FORMAT));
      ingredients.put("the arguments", Fingerprint.ofAll(arguments.meanings));
      ingredients.putAll(snapshot.ingredients());
      cell.point().forEach((axis, value) -> ingredients.put("the axis " + axis, value));
      // Two experiments with the same content, such as a control, each get runs of their own.
      int earlierTwins = twins.merge(Fingerprint.ofMap(ingredients), 1, Integer::sum) - 1;
      if (earlierTwins > 0) {
        ingredients.put("the number of equal cells before it", String.valueOf(earlierTwins));
      }
      return Fingerprint.ofMap(ingredients);
    }

    private Recipe recipe() throws IOException {
      if (!snapshot.ingredients().isEmpty()) {
        assets.put(snapshot.folder(), snapshot::writeTo);
      }
      String values =
          Recipe.environmentNames(arguments.arguments, env).stream()
              .map(name -> environment.variables().get(name) + "\0")
              .collect(joining());
      return new Recipe(
          executable,
          arguments.arguments,
          env,
          snapshot.filesPath(),
          snapshot.stdinPath(),
          ship(toolchains.compiler(software).tracer()),
          toolchains.compiler(software).identity(),
          experiment.timeout().toMillis(),
          verified,
          arguments.outside,
          Fingerprint.sha256(values));
    }
  }
}
