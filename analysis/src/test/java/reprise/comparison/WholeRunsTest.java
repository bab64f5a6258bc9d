package reprise.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import reprise.kernel.SliceDistances;

class WholeRunsTest {
  /** Runs as points on a line, numbered from 1. */
  private static WholeRuns at(double... points) {
    int[] indices = IntStream.range(0, points.length).toArray();
    var runs =
        new WholeRuns(new RunSet(IntStream.rangeClosed(1, points.length).toArray(), indices));
    runs.add(
        new SliceDistances(
            indices,
            points.length,
            Arrays.stream(indices)
                .boxed()
                .flatMapToDouble(
                    a -> IntStream.range(0, a).mapToDouble(b -> Math.abs(points[a] - points[b])))
                .toArray()));
    return runs;
  }

  private static Estimate mean(double... points) {
    return WholeRuns.mean(at(points).remoteness());
  }

  @Property(seed = "12", tries = 50)
  void theErrorIsThatOfLeavingOutOneRunAtATime(@ForAll long seed) {
    double[] points = new Random(seed).doubles(8).toArray();
    double[] without =
        IntStream.range(0, 8)
            .mapToDouble(
                out ->
                    mean(IntStream.range(0, 8)
                            .filter(run -> run != out)
                            .mapToDouble(run -> points[run])
                            .toArray())
                        .mean())
            .toArray();
    double centre = Arrays.stream(without).average().orElseThrow();

    assertThat(mean(points).error())
        .isCloseTo(
            Math.sqrt(
                7.0
                    / 8
                    * Arrays.stream(without)
                        .map(value -> (value - centre) * (value - centre))
                        .sum()),
            within(1e-12));
  }

  @Test
  void twoSamplesOfOneProcessRarelySeemToDiffer() {
    var random = new Random(13);
    Function<Double, Estimate> sample =
        spread -> mean(random.doubles(20).map(unused -> spread * random.nextGaussian()).toArray());

    assertThat(
            IntStream.range(0, 400)
                .filter(i -> sample.apply(1.0).minus(sample.apply(1.0)).excludesZero())
                .count())
        .isBetween(4L, 28L);
    assertThat(
            IntStream.range(0, 100)
                .filter(i -> sample.apply(3.0).minus(sample.apply(1.0)).excludesZero())
                .count())
        .isGreaterThan(90);
  }

  @Test
  void findsTheTypicalRunTheOutlierAndTheClusters() {
    WholeRuns runs = at(0, 10, 1, 11, 2, 12, 500, 3, 13);
    double[] remoteness = runs.remoteness();

    assertThat(runs.typical(remoteness)).isEqualTo(2);
    assertThat(runs.outliers(remoteness)).containsExactly(7);
    assertThat(runs.heatMap(remoteness).runs()).containsExactly(2, 4, 6, 9, 8, 5, 3, 1, 7);
  }
}
