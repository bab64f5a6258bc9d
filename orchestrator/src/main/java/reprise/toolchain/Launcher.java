package reprise.toolchain;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.campaign.Placement;
import reprise.campaign.Shape;
import reprise.campaign.SiteOverrides;
import reprise.campaign.Text;
import reprise.files.BadInputException;
import reprise.scheduler.Commands;

/**
 * The command that starts a run's ranks.
 *
 * @param words as the site gave them
 * @param exported Open MPI's settings in the environment, as NAME=VALUE
 */
public record Launcher(Kind kind, List<Text> words, List<String> exported) {
  public Launcher(Kind kind, List<Text> words) {
    this(kind, words, List.of());
  }

  /** Whose options the command takes. */
  public enum Kind {
    OPEN_MPI,
    /** Hydra, which MPICH, MVAPICH and Intel MPI share. */
    HYDRA,
    SRUN,
    JSRUN,
    /** {@code flux run}. */
    FLUX,
    /** The mpiexec of HPE Cray machines under PBS. */
    PALS,
    /** Any other that takes the standard's {@code -n}. */
    STANDARD,
    /** The site's own line, complete as it stands. */
    CUSTOM,
    NONE
  }

  static Launcher identify(List<Text> words, JobEnvironment environment) throws IOException {
    if (words.stream()
        .flatMap(Text::variables)
        .anyMatch(SiteOverrides.LAUNCHER_VARIABLES::contains)) {
      return new Launcher(Kind.CUSTOM, words);
    }
    String program = words.get(0).resolve(environment.variables());
    return switch (program.replaceAll(".*/", "")) {
      case "none" -> new Launcher(Kind.NONE, List.of());
      case "srun" -> new Launcher(Kind.SRUN, words);
      case "jsrun" -> new Launcher(Kind.JSRUN, words);
      case "flux" ->
          new Launcher(
              Kind.FLUX, words.size() > 1 ? words : List.of(words.get(0), Text.literal("run")));
      case "aprun" -> new Launcher(Kind.STANDARD, words);
      default -> new Launcher(ask(program, environment), words).with(environment.variables());
    };
  }

  private static Kind ask(String program, JobEnvironment environment) throws IOException {
    Commands.Reply reply = environment.runOnHost(List.of(program, "--version"));
    if (reply.exitCode() == 127) {
      throw new BadInputException(
          "the launcher '"
              + program
              + "' was not found. Install MPI, or set 'modules' or 'launcher' in the site file.");
    }
    if (reply.text().contains("Open MPI") || reply.text().contains("OpenRTE")) {
      return Kind.OPEN_MPI;
    }
    if (reply.text().matches("(?s)mpiexec version [0-9].*")) {
      return Kind.PALS;
    }
    return reply.text().contains("HYDRA") || reply.text().contains("Intel(R) MPI")
        ? Kind.HYDRA
        : Kind.STANDARD;
  }

  /**
   * The words that go before the program.
   *
   * @param localCores the cores of this machine for a local run; 0 in a scheduler's allocation
   * @param gpus those that the allocation has on each node
   */
  public List<Text> command(Shape shape, int localCores, int gpus) {
    if (kind == Kind.NONE && shape.processes() > 1) {
      throw new BadInputException(
          "the launcher 'none' starts one process, not " + shape.processes());
    }
    Shape placed = shape.onNodes(Math.max(1, shape.nodes()));
    Map<String, String> values =
        Map.of(
            "processes",
            "" + shape.processes(),
            "nodes",
            "" + placed.nodes(),
            "threads",
            "" + shape.threads(),
            "ranks_per_node",
            "" + placed.ranksPerNode());
    List<Text> command = new ArrayList<>(words.stream().map(word -> word.bind(values)).toList());
    options(shape, localCores, gpus).forEach(option -> command.add(Text.literal(option)));
    return command;
  }

  /** Variables for a command of this launcher, as NAME=VALUE, unless the user has set them. */
  public List<String> defaults(List<Text> command) {
    // Intel MPI would otherwise place the ranks as the scheduler has counted them.
    boolean placesRanks =
        (kind == Kind.HYDRA || kind == Kind.CUSTOM)
            && new Launcher(kind, command).hasOption("ppn|perhost|grr");
    return placesRanks ? List.of("I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0") : List.of();
  }

  private List<String> options(Shape shape, int localCores, int gpus) {
    List<String> options = new ArrayList<>();
    boolean spreads = shape.placement() == Placement.SPREAD;
    switch (kind) {
      case OPEN_MPI -> addOpenMpis(options, shape, localCores);
      case HYDRA -> {
        if ((shape.nodes() > 1 || spreads)
            && !hasOption("ppn|perhost|grr|rr|f|hostfile|machine(file)?")) {
          options.addAll(List.of("-ppn", spreads ? "1" : "" + shape.ranksPerNode()));
        }
      }
      case SRUN -> addSruns(options, shape, localCores);
      case JSRUN -> {
        addJsruns(options, shape, gpus);
        return options;
      }
      case FLUX -> addFluxes(options, shape, gpus);
      case PALS -> addPalses(options, shape);
      case STANDARD -> {}
      case CUSTOM, NONE -> {
        return options;
      }
    }
    options.addAll(List.of("-n", "" + shape.processes()));
    return options;
  }

  private void addOpenMpis(List<String> options, Shape shape, int localCores) {
    // Open MPI counts a core with two hardware threads as one slot.
    if (localCores > 0 && !mentions("oversubscribe")) {
      options.add("--oversubscribe");
    }
    boolean isCrowded = localCores > 0 && shape.cores() > localCores;
    if (isCrowded && !mentions("mpi_yield_when_idle")) {
      options.addAll(List.of("--mca", "mpi_yield_when_idle", "1"));
    }
    boolean binds =
        hasOption("bind-to.*|cpus-per-(proc|rank)|cpu-(set|list)|rankfile|rf")
            || mentions("binding_policy|:pe=|pe-list|rankfile");
    if ((isCrowded || shape.threads() > 1) && !binds) {
      options.addAll(List.of("--bind-to", "none"));
    }
    boolean spreads = shape.placement() == Placement.SPREAD;
    boolean maps =
        hasOption("map-by|N|n?per(node|socket)|by(node|slot|core)|ppr|rankfile|rf")
            || mentions("mapping_policy");
    if ((shape.nodes() > 1 || (spreads && localCores == 0)) && !maps) {
      options.addAll(
          List.of("--map-by", spreads ? "node" : "ppr:" + shape.ranksPerNode() + ":node"));
    }
  }

  /** A resource set has one rank, or else all the ranks that have to share a GPU. */
  private void addJsruns(List<String> options, Shape shape, int gpus) {
    int ranksPerNode = shape.onNodes(Math.max(1, shape.nodes())).ranksPerNode();
    boolean sharesGpus =
        gpus > 0
            && ranksPerNode > gpus
            && !hasOption("gpu_per_rs|g|tasks_per_rs|a|np|p|cpu_per_rs|c|rs_per_host|r");
    int ranksPerSet = sharesGpus ? (ranksPerNode - 1) / gpus + 1 : 1;
    int sets = (shape.processes() - 1) / ranksPerSet + 1;
    if (sharesGpus) {
      options.addAll(List.of("--np", "" + shape.processes()));
    } else {
      addUnlessGiven(options, "tasks_per_rs|a|np|p", "--tasks_per_rs", "1");
    }
    addUnlessGiven(options, "cpu_per_rs|c", "--cpu_per_rs", "" + ranksPerSet * shape.threads());
    // By default a rank is bound to one core of its set, and all its threads with it.
    if (shape.threads() > 1) {
      addUnlessGiven(options, "bind|b", "--bind", "packed:" + shape.threads());
    }
    if (gpus > 0) {
      addUnlessGiven(
          options, "gpu_per_rs|g", "--gpu_per_rs", "" + Math.max(1, gpus / ranksPerNode));
    }
    if (shape.nodes() > 0 && sets % shape.nodes() == 0) {
      addUnlessGiven(options, "rs_per_host|r", "--rs_per_host", "" + sets / shape.nodes());
    }
    options.addAll(List.of("-n", "" + sets));
  }

  /** In the user's own allocation, what that says of CPUs and their distribution stays. */
  private void addSruns(List<String> options, Shape shape, int localCores) {
    // Without it the other ranks wait for a dead one until the job's limit.
    addUnlessGiven(options, "kill-on-bad-exit|K", "--kill-on-bad-exit=1");
    addUnlessGiven(options, "export", "--export=ALL");
    if (localCores == 0 || shape.threads() > 1) {
      addUnlessGiven(
          options, "cpus-per-(task|gpu)|tres-per-task|c", "--cpus-per-task=" + shape.threads());
    }
    boolean spreads = shape.placement() == Placement.SPREAD;
    if (localCores == 0 || spreads) {
      addUnlessGiven(options, "distribution|m", "--distribution=" + (spreads ? "cyclic" : "block"));
    }
  }

  private void addFluxes(List<String> options, Shape shape, int gpus) {
    // Without it the other ranks wait half a minute for a dead one.
    if (!mentions("exit-on-error|exit-timeout")) {
      options.add("--setopt=exit-on-error");
    }
    addUnlessGiven(options, "cores-per-task|c", "--cores-per-task=" + shape.threads());
    if (shape.nodes() > 1) {
      addUnlessGiven(options, "nodes|N", "--nodes=" + shape.nodes());
    }
    if (shape.placement() == Placement.SPREAD) {
      addUnlessGiven(options, "taskmap", "--taskmap=cyclic");
    }
    // A rank sees only the GPUs that it was given.
    int gpusPerRank = gpus / Math.max(1, shape.nodes() == 0 ? gpus : shape.ranksPerNode());
    if (gpusPerRank > 0) {
      addUnlessGiven(options, "gpus-per-(task|node)|g", "--gpus-per-task=" + gpusPerRank);
    }
  }

  private void addPalses(List<String> options, Shape shape) {
    // Without --ppn it deals the ranks to the nodes in turn.
    if (shape.nodes() > 1 && shape.placement() != Placement.SPREAD) {
      addUnlessGiven(options, "ppn", "--ppn", "" + shape.ranksPerNode());
    }
    if (shape.threads() > 1 && !hasOption("depth|d|cpu-bind")) {
      options.addAll(List.of("--depth", "" + shape.threads(), "--cpu-bind", "depth"));
    }
  }

  /**
   * The shape to allocate, if the launcher's own options ask for more CPUs or nodes than it has.
   */
  public Shape enlarged(Shape shape) {
    int cpus =
        switch (kind) {
          case SRUN -> numberAfter("--cpus-per-task[= ]|-c ?");
          case JSRUN -> numberAfter("--cpu_per_rs[= ]|-c ?");
          case FLUX -> numberAfter("--cores-per-task[= ]|-c ?");
          case PALS -> numberAfter("--depth[= ]|-d ?");
          case OPEN_MPI -> numberAfter("\\S*:(?i:pe)=|--?cpus-per-(?:proc|rank) ");
          default -> 0;
        };
    int ranksPerNode =
        switch (kind) {
          case SRUN -> numberAfter("--ntasks-per-node[= ]");
          case OPEN_MPI -> numberAfter("-N |--?npernode ");
          case HYDRA, PALS -> numberAfter("--?(?:ppn|perhost)[= ]");
          default -> 0;
        };
    int nodes = kind == Kind.SRUN || kind == Kind.FLUX ? numberAfter("--nodes[= ]|-N ?") : 0;
    if (nodes == 0 && ranksPerNode > 0) {
      nodes = (shape.processes() - 1) / ranksPerNode + 1;
    }
    return new Shape(
        shape.processes(),
        shape.nodes() > 0 ? shape.nodes() : nodes,
        Math.max(shape.threads(), cpus),
        shape.placement());
  }

  /** Whether the user has told it in which folder the ranks start. */
  public boolean setsFolder() {
    return hasOption(kind == Kind.SRUN ? "chdir|D" : "wdir|wd|chdir|cwd");
  }

  private int numberAfter(String option) {
    Matcher found = Pattern.compile(" (?:" + option + ")([0-9]{1,6})\\b").matcher(line());
    return found.find() ? Integer.parseInt(found.group(1)) : 0;
  }

  private void addUnlessGiven(List<String> options, String names, String... added) {
    if (!hasOption(names)) {
      options.addAll(List.of(added));
    }
  }

  /** In any spelling: with one dash or two, and with its value after a space, an = or nothing. */
  private boolean hasOption(String names) {
    return Pattern.compile(" --?(" + names + ")($|[ =0-9])").matcher(line()).find();
  }

  /** An option beats a variable, so a setting that the user has exported is given too. */
  private boolean mentions(String setting) {
    Pattern pattern = Pattern.compile(setting, Pattern.CASE_INSENSITIVE);
    return pattern.matcher(line()).find() || exported.stream().anyMatch(pattern.asPredicate());
  }

  private String line() {
    return words.stream().map(Text::toString).collect(joining(" "));
  }

  /** The same, for a run that is given these variables too. */
  public Launcher with(Map<String, ?> variables) {
    return new Launcher(
        kind,
        words,
        Stream.concat(
                exported.stream(),
                variables.entrySet().stream()
                    .filter(variable -> variable.getKey().matches("(OMPI|PRTE)_MCA_.*"))
                    .map(Object::toString))
            .toList());
  }
}
