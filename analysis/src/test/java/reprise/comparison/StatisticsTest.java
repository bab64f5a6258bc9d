package reprise.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.hipparchus.stat.correlation.PearsonsCorrelation;
import org.hipparchus.stat.correlation.SpearmansCorrelation;
import org.hipparchus.stat.descriptive.rank.Percentile;
import org.junit.jupiter.api.Test;
import reprise.kernel.Distribution;
import reprise.kernel.SliceDistances;

class StatisticsTest {
  @Property(seed = "6", tries = 200)
  void countedPairsGiveWhatListedPairsDo(@ForAll long seed) {
    var random = new Random(seed);
    double[] levels = {0, 0.1, 0.1, 0.7};
    List<Distribution> slices = new ArrayList<>();
    DoubleStream.Builder allLevels = DoubleStream.builder();
    DoubleStream.Builder allDistances = DoubleStream.builder();
    int[] runsOfGraph = random.ints(5, 1, 4).toArray();
    int[] graphOfRun =
        IntStream.range(0, 5)
            .flatMap(graph -> IntStream.range(0, runsOfGraph[graph]).map(unused -> graph))
            .toArray();
    for (double level : levels) {
      var distances =
          new SliceDistances(
              new int[] {0, 1, 2, 3, random.nextInt(4)},
              4,
              random.longs(6, 1, 9).mapToDouble(Math::sqrt).toArray());
      double[] pairs =
          IntStream.range(0, graphOfRun.length)
              .boxed()
              .flatMapToDouble(
                  a ->
                      IntStream.range(0, a)
                          .mapToDouble(b -> distances.betweenGraphs(graphOfRun[a], graphOfRun[b])))
              .toArray();
      Distribution counted = Distribution.of(distances, runsOfGraph);
      for (int percent : new int[] {25, 50, 75, 100}) {
        assertThat(counted.quantile(percent / 100.0))
            .isCloseTo(
                new Percentile(percent)
                    .withEstimationType(Percentile.EstimationType.R_7)
                    .evaluate(pairs),
                within(1e-12));
      }
      assertThat(counted.histogram(5).stream().mapToLong(Long::longValue).sum())
          .isEqualTo(pairs.length);
      slices.add(counted);
      Arrays.stream(pairs).forEach(allDistances.andThen(unused -> allLevels.add(level)));
    }

    double[] x = allLevels.build().toArray();
    double[] y = allDistances.build().toArray();
    assertThat(new Correlation(levels, slices).pearson())
        .isCloseTo(new PearsonsCorrelation().correlation(x, y), within(1e-12));
    assertThat(new Correlation(levels, slices).spearman())
        .isCloseTo(new SpearmansCorrelation().correlation(x, y), within(1e-12));
  }

  @Test
  void aCorrelationWithAConstantIsUndefined() {
    var flat = new Distribution(new double[] {Math.sqrt(2)}, new long[] {3});
    var varied = new Distribution(new double[] {0, 1}, new long[] {1, 2});

    assertThat(new Correlation(new double[] {0, 0.3, 1}, List.of(flat, flat, flat)).pearson())
        .isNull();
    assertThat(new Correlation(new double[] {0.1}, List.of(varied)).spearman()).isNull();
  }
}
