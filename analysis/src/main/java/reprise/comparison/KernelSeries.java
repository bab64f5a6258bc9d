package reprise.comparison;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reprise.flag.Flagged;
import reprise.kernel.Distribution;
import reprise.kernel.SliceDistances;

/** One kernel's distances, slice after slice, and what is drawn from them. */
final class KernelSeries {
  private static final int HISTOGRAM_BINS = 24;
  private static final int MOST_POINTS = 1500;

  final String id;
  private final ComparisonSettings settings;
  private final int[] runsOfGraph;
  private final WholeRuns wholeRuns;
  private final List<Integer> indices = new ArrayList<>();
  private final List<Distribution> distributions = new ArrayList<>();

  KernelSeries(String id, RunSet runs, ComparisonSettings settings) {
    this.id = id;
    this.settings = settings;
    runsOfGraph = runs.runsOfGraph();
    wholeRuns = new WholeRuns(runs);
  }

  void add(int index, SliceDistances distances, DistanceFile out) throws IOException {
    out.append(id, index, distances);
    indices.add(index);
    distributions.add(Distribution.of(distances, runsOfGraph));
    wholeRuns.add(distances);
  }

  /** Takes the time at which each slice ended, by its index. */
  KernelResult result(Map<Integer, Double> seconds) {
    List<KernelResult.SliceSummary> slices = new ArrayList<>();
    double[] axis = new double[indices.size()];
    for (int i = 0; i < axis.length; i++) {
      int index = indices.get(i);
      Double level = settings.levelOf(index);
      axis[i] = level == null ? index : level;
      Distribution pairs = distributions.get(i);
      slices.add(
          new KernelResult.SliceSummary(
              index,
              level,
              seconds.get(index),
              pairs.quantile(0),
              pairs.quantile(0.25),
              pairs.quantile(0.5),
              pairs.quantile(0.75),
              pairs.quantile(1),
              pairs.histogram(HISTOGRAM_BINS)));
    }
    var correlation = new Correlation(axis, distributions);
    double[] remoteness = wholeRuns.remoteness();
    return new KernelResult(
        id,
        correlation.pearson(),
        correlation.spearman(),
        WholeRuns.mean(remoteness),
        wholeRuns.typical(remoteness),
        wholeRuns.outliers(remoteness),
        slices);
  }

  /** Their calls are not counted yet. */
  List<Flagged> flagged() {
    return settings.analysis().flagsOrDefault().stream()
        .map(
            rule ->
                new Flagged(
                    id,
                    rule.describe(),
                    indices.isEmpty()
                        ? List.of()
                        : Arrays.stream(rule.apply(distributions)).mapToObj(indices::get).toList(),
                    List.of(),
                    List.of()))
        .toList();
  }

  List<List<Double>> points() {
    int each = Math.max(2, Math.min(100, MOST_POINTS / Math.max(1, indices.size())));
    return distributions.stream().map(pairs -> pairs.evenSample(each)).toList();
  }

  Views.@Nullable HeatMap heatMap() {
    return wholeRuns.heatMap(wholeRuns.remoteness());
  }
}
