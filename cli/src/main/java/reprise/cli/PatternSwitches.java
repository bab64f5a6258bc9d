package reprise.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import reprise.campaign.Benchmark;
import reprise.campaign.Draft;
import reprise.files.BadInputException;
import reprise.text.Spelling;

/** The switches of ANACIN-X's {@code comm_pattern_analysis.sh} that describe an experiment. */
final class PatternSwitches {
  enum Interleaving {
    INTERLEAVED,
    NON_INTERLEAVED
  }

  /** Reprise records exact call paths in one way of its own. */
  enum Unwinder {
    GLIBC,
    LIBUNWIND
  }

  @Option(
      names = "-cp",
      paramLabel = "PATTERN",
      description = "Runs message_race, amg2013, unstructured_mesh or mcb_grid with no file.")
  @Nullable String pattern;

  @Option(names = "-p", paramLabel = "N", split = ",", description = "Processes.")
  List<String> processes = new ArrayList<>();

  @Option(names = "-n", paramLabel = "N", description = "Nodes.")
  private @Nullable String nodes;

  @Option(names = "-t", paramLabel = "MINUTES", description = "The time limit of a job.")
  private @Nullable String minutes;

  @Option(names = "-i", paramLabel = "N", description = "A pattern's iterations.")
  private @Nullable String iterations;

  @Option(names = "-s", paramLabel = "BYTES", description = "A pattern's message size.")
  private @Nullable String size;

  @Option(
      names = "-nd",
      arity = "3",
      paramLabel = "START STEP END",
      hideParamSyntax = true,
      description = "A pattern's levels of non-determinism.")
  private List<String> levels = new ArrayList<>();

  @Option(names = "-nt", paramLabel = "SHARE", description = "The mesh's topology non-determinism.")
  private @Nullable String topology;

  @Option(
      names = "-c",
      arity = "3",
      paramLabel = "X Y Z",
      hideParamSyntax = true,
      description = "The mesh's grid.")
  private List<String> grid = new ArrayList<>();

  @Option(
      names = "-in",
      paramLabel = "interleaved|non_interleaved",
      description = "Where mcb_grid's racy rounds go.")
  private @Nullable Interleaving interleaving;

  @Option(
      names = "-ct",
      paramLabel = "glibc|libunwind",
      description = "Either gives exact call paths, as is the default.")
  private @Nullable Unwinder unwinder;

  boolean isAnyGiven() {
    return Stream.of(pattern, nodes, minutes, iterations, size, topology, interleaving, unwinder)
            .anyMatch(Objects::nonNull)
        || Stream.of(processes, levels, grid).anyMatch(values -> !values.isEmpty());
  }

  Draft draft(String name, @Nullable String runs) {
    var draft = new Draft(Spelling.normal(name), runs);
    draft.put("pattern", name, "-cp");
    boolean isMesh = Spelling.normal(name).equals(Benchmark.UNSTRUCTURED_MESH.id());
    boolean isGrid = Spelling.normal(name).equals(Benchmark.MCB_GRID.id());
    draft.putList("processes", processes.isEmpty() && isMesh ? placesOfGrid() : processes, "-p");
    // ANACIN-X's users pass these to every pattern, and get a warning.
    if (isMesh) {
      draft.put("topology_nondeterminism", topology, "-nt");
      draft.putList("grid", grid, "-c");
    } else if (topology != null || !grid.isEmpty()) {
      Terminal.say("Warning: only unstructured_mesh uses -nt and -c.");
    }
    if (interleaving != null && isGrid) {
      draft.put("interleaved", String.valueOf(interleaving == Interleaving.INTERLEAVED), "-in");
    } else if (interleaving != null) {
      Terminal.say("Warning: only mcb_grid uses -in.");
    }
    return complete(draft);
  }

  private List<String> placesOfGrid() {
    return grid.isEmpty() || !grid.stream().allMatch(side -> side.matches("[0-9]{1,6}"))
        ? List.of()
        : List.of("" + grid.stream().mapToLong(Long::parseLong).reduce(1, (a, b) -> a * b));
  }

  /** Adds what the switches say besides the pattern and the ranks. */
  Draft complete(Draft draft) {
    draft.put("nodes", nodes, "-n");
    draft.put("iterations", iterations, "-i");
    draft.put("message_size", size, "-s");
    draft.put(
        "time_limit",
        minutes != null && minutes.matches("[0-9.]+") ? minutes + "m" : minutes,
        "-t");
    if (levels.size() > 3) {
      throw new BadInputException("-nd is given twice");
    }
    if (!levels.isEmpty()) {
      List<String> words = levels.stream().map(Draft::quote).toList();
      draft.putYaml(
          "nondeterminism",
          words.get(1).matches("0*\\.?0*")
              ? words.get(0)
              : "{from: "
                  + words.get(0)
                  + ", to: "
                  + words.get(2)
                  + ", step: "
                  + words.get(1)
                  + "}",
          "-nd");
    }
    return draft;
  }
}
