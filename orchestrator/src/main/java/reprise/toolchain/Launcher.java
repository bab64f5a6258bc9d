package reprise.toolchain;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import reprise.campaign.Placement;
import reprise.campaign.Shape;
import reprise.campaign.SiteOverrides;
import reprise.campaign.Text;
import reprise.scheduler.Commands;
import reprise.storage.BadInputException;

/**
 * The command that starts a run's ranks.
 *
 * @param words as the site gave them
 */
public record Launcher(Kind kind, List<Text> words) {
  /** Whose options the command takes. */
  public enum Kind {
    OPEN_MPI,
    /** Hydra, which MPICH, MVAPICH and Intel MPI share. */
    HYDRA,
    SRUN,
    JSRUN,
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
      default -> new Launcher(ask(program, environment), words);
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
    return reply.text().contains("HYDRA") || reply.text().contains("Intel(R) MPI")
        ? Kind.HYDRA
        : Kind.STANDARD;
  }

  /**
   * The words that go before the program.
   *
   * @param localCores the cores of this machine for a local run; 0 in a scheduler's allocation
   */
  public List<Text> command(Shape shape, int localCores) {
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
    options(shape, localCores).forEach(option -> command.add(Text.literal(option)));
    return command;
  }

  private List<String> options(Shape shape, int localCores) {
    List<String> options = new ArrayList<>();
    boolean isPlaced = shape.nodes() > 1;
    boolean spreads = shape.placement() == Placement.SPREAD;
    switch (kind) {
      case OPEN_MPI -> {
        if (localCores > 0) {
          // Open MPI counts a core with two hardware threads as one slot.
          options.add("--oversubscribe");
        }
        boolean isCrowded = localCores > 0 && shape.cores() > localCores;
        if (isCrowded) {
          addUnlessGiven(options, "mpi_yield_when_idle", "--mca", "mpi_yield_when_idle", "1");
        }
        if (isCrowded || shape.threads() > 1) {
          addUnlessGiven(options, "-bind-to", "--bind-to", "none");
        }
        if (isPlaced || (spreads && localCores == 0)) {
          addUnlessGiven(
              options,
              "-map-by",
              "--map-by",
              spreads ? "node" : "ppr:" + shape.ranksPerNode() + ":node");
        }
      }
      case HYDRA -> {
        if (isPlaced || spreads) {
          addUnlessGiven(options, "-ppn", "-ppn", spreads ? "1" : "" + shape.ranksPerNode());
        }
      }
      case SRUN ->
          // Without --kill-on-bad-exit the other ranks wait for a dead one until the job's limit.
          options.addAll(
              List.of(
                  "--kill-on-bad-exit=1",
                  "--export=ALL",
                  "--cpus-per-task=" + shape.threads(),
                  "--distribution=" + (spreads ? "cyclic" : "block")));
      case JSRUN -> {
        options.addAll(List.of("--tasks_per_rs", "1", "--cpu_per_rs", "" + shape.threads()));
        if (shape.nodes() > 0 && shape.processes() % shape.nodes() == 0) {
          options.addAll(List.of("--rs_per_host", "" + shape.ranksPerNode()));
        }
      }
      case STANDARD -> {}
      case CUSTOM, NONE -> {
        return options;
      }
    }
    options.addAll(List.of("-n", "" + shape.processes()));
    return options;
  }

  private void addUnlessGiven(List<String> options, String mark, String... added) {
    if (words.stream().noneMatch(word -> word.toString().contains(mark))) {
      options.addAll(List.of(added));
    }
  }
}
