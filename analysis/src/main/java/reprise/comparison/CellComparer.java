package reprise.comparison;

import com.carrotsearch.hppc.LongIntHashMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.graph.Execution;
import reprise.graph.GraphFile;
import reprise.kernel.Kernel;
import reprise.kernel.SliceDistances;
import reprise.profile.Profile;
import reprise.profile.ProfileTotals;
import reprise.slice.SlicedRuns;
import reprise.storage.Json;
import reprise.storage.Parallel;
import reprise.trace.Gap;

/** The kernel stage: compares a cell's runs, and writes the distances and their summary. */
public final class CellComparer {
  static final int MOST_EXECUTIONS = 2000;
  private static final long SAMPLE_SEED = 1;
  private static final int HISTOGRAM_BINS = 24;

  private final ComparisonSettings settings;
  private final List<String> notes = new ArrayList<>();

  private CellComparer(ComparisonSettings settings) {
    this.settings = settings;
  }

  /** Fills {@code folder}, which must exist. */
  public static void compare(List<ComparedRun> runs, ComparisonSettings settings, Path folder)
      throws IOException {
    var comparer = new CellComparer(settings);
    List<Execution> executions = runs.stream().map(ComparedRun::execution).toList();
    int distinct = distinct(executions.stream().map(Execution::events));
    List<ComparedRun> compared = distinct > MOST_EXECUTIONS ? comparer.sample(runs) : runs;
    List<KernelResult> kernels = comparer.measure(compared, folder.resolve(DistanceFile.NAME));

    List<Execution> conclusive =
        executions.stream()
            .filter(run -> run.gaps().stream().allMatch(gap -> gap.reason().differencesAreReal()))
            .toList();
    Map<Gap.Reason, String> gaps = new EnumMap<>(Gap.Reason.class);
    executions.forEach(
        run -> run.gaps().forEach(gap -> gaps.putIfAbsent(gap.reason(), gap.describe())));
    var comparison =
        new Comparison(
            Comparison.FORMAT,
            runs.size(),
            distinct,
            distinct(conclusive.stream().map(Execution::eventsOfThreads)) > 1,
            distinct(conclusive.stream().map(Execution::matching).filter(Objects::nonNull)),
            executions.stream()
                .map(Execution::counts)
                .reduce(Execution.Counts.NONE, Execution.Counts::plus),
            List.copyOf(gaps.values()),
            comparer.notes,
            profileOf(runs),
            kernels);
    Files.writeString(folder.resolve(Comparison.FILE), Json.text(comparison));
  }

  /** For runs that have no traces. */
  public static void skip(int runs, Path folder) throws IOException {
    new DistanceFile(folder.resolve(DistanceFile.NAME), new int[0], new int[0]).close();
    var comparison =
        new Comparison(
            Comparison.FORMAT,
            runs,
            0,
            false,
            0,
            Execution.Counts.NONE,
            List.of("tracing is off"),
            List.of(),
            null,
            List.of());
    Files.writeString(folder.resolve(Comparison.FILE), Json.text(comparison));
  }

  private static @Nullable Profile profileOf(List<ComparedRun> runs) throws IOException {
    ProfileTotals totals =
        runs.isEmpty() ? null : GraphFile.readProfile(runs.get(0).graphFile()).orElse(null);
    if (totals == null) {
      return null;
    }
    for (ComparedRun run : runs.subList(1, runs.size())) {
      GraphFile.readProfile(run.graphFile()).ifPresent(totals::addRun);
    }
    return totals.summary();
  }

  private static int distinct(Stream<Long> digests) {
    return (int) digests.distinct().count();
  }

  private List<ComparedRun> sample(List<ComparedRun> runs) {
    notes.add(
        "Distances are between "
            + MOST_EXECUTIONS
            + " of the "
            + runs.size()
            + " runs, drawn at random with seed "
            + SAMPLE_SEED
            + ". The verdict uses all runs.");
    List<ComparedRun> shuffled = new ArrayList<>(runs);
    Collections.shuffle(shuffled, new Random(SAMPLE_SEED));
    return shuffled.stream()
        .limit(MOST_EXECUTIONS)
        .sorted(Comparator.comparingInt(ComparedRun::number))
        .toList();
  }

  private List<KernelResult> measure(List<ComparedRun> runs, Path distanceFile) throws IOException {
    // Runs with the same graph are loaded and measured once.
    var graphOfStructure = new LongIntHashMap();
    List<Path> graphFiles = new ArrayList<>();
    int[] graphOfRun = new int[runs.size()];
    for (int run = 0; run < graphOfRun.length; run++) {
      long structure = runs.get(run).execution().structure();
      if (graphOfStructure.putIfAbsent(structure, graphFiles.size())) {
        graphFiles.add(runs.get(run).graphFile());
      }
      graphOfRun[run] = graphOfStructure.get(structure);
    }
    int[] runsOfGraph = new int[graphFiles.size()];
    Arrays.stream(graphOfRun).forEach(graph -> runsOfGraph[graph]++);

    int[] numbers = runs.stream().mapToInt(ComparedRun::number).toArray();
    try (var out = new DistanceFile(distanceFile, numbers, graphOfRun)) {
      if (runs.size() < 2) {
        return List.of();
      }
      var sliced =
          new SlicedRuns(Parallel.map(graphFiles, GraphFile::readGraph), settings.slicing());
      notes.addAll(sliced.notes());
      List<Integer> indices = sliced.indices();
      List<KernelResult> results = new ArrayList<>();
      for (Kernel kernel : settings.kernels()) {
        List<Distribution> distributions = new ArrayList<>();
        for (int index : indices) {
          SliceDistances distances = SliceDistances.compute(sliced, index, kernel);
          out.append(kernel.id(), index, distances);
          distributions.add(Distribution.of(distances, runsOfGraph));
        }
        results.add(summarise(kernel, indices, distributions));
      }
      return results;
    }
  }

  private KernelResult summarise(
      Kernel kernel, List<Integer> indices, List<Distribution> distributions) {
    List<KernelResult.SliceSummary> slices = new ArrayList<>();
    double[] axis = new double[indices.size()];
    for (int i = 0; i < axis.length; i++) {
      int index = indices.get(i);
      Double level =
          index >= 0 && index < settings.levels().size() ? settings.levels().get(index) : null;
      axis[i] = level == null ? index : level;
      Distribution pairs = distributions.get(i);
      slices.add(
          new KernelResult.SliceSummary(
              index,
              level,
              pairs.quantile(0),
              pairs.quantile(0.25),
              pairs.quantile(0.5),
              pairs.quantile(0.75),
              pairs.quantile(1),
              pairs.histogram(HISTOGRAM_BINS)));
    }
    var correlation = new Correlation(axis, distributions);
    return new KernelResult(kernel.id(), correlation.pearson(), correlation.spearman(), slices);
  }
}
