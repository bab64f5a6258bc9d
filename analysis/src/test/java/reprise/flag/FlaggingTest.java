package reprise.flag;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.hipparchus.stat.inference.KolmogorovSmirnovTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reprise.kernel.Distribution;

class FlaggingTest {
  /** Each slice has 100 pairs, from one below its median to one above. */
  private static List<Distribution> around(double... medians) {
    return Arrays.stream(medians)
        .mapToObj(
            median ->
                median == 0
                    ? new Distribution(new double[] {0}, new long[] {100})
                    : new Distribution(
                        new double[] {median - 1, median, median + 1}, new long[] {30, 40, 30}))
        .toList();
  }

  private static int[] flag(
      Flagging.Policy policy, double threshold, int count, double... medians) {
    return new Flagging(policy, threshold, count, 1, 4, Flagging.Stop.PENALTY)
        .apply(around(medians));
  }

  @Test
  void simpleRulesPickWhatTheySay() {
    double[] medians = {0, 5, 5, 30, 10, 12};

    assertThat(flag(Flagging.Policy.ALL, 0, 0, medians)).containsExactly(0, 1, 2, 3, 4, 5);
    assertThat(flag(Flagging.Policy.LARGEST, 0, 0, medians)).containsExactly(3);
    assertThat(flag(Flagging.Policy.LARGEST, 0, 0, 0, 0)).isEmpty();
    assertThat(flag(Flagging.Policy.RISING_MEDIAN, 0, 0, medians)).containsExactly(1, 3, 5);
    assertThat(flag(Flagging.Policy.RISING_MEDIAN, 2, 0, medians)).containsExactly(1, 3);
    assertThat(flag(Flagging.Policy.MEDIAN_ABOVE, 10, 0, medians)).containsExactly(3, 5);
    assertThat(flag(Flagging.Policy.KOLMOGOROV_SMIRNOV, 1e-4, 0, medians)).containsExactly(3, 4);
  }

  @Test
  void aRandomSampleIsSeededAndNoLargerThanTheRun() {
    double[] medians = new double[50];

    assertThat(flag(Flagging.Policy.RANDOM, 0, 5, medians))
        .hasSize(5)
        .doesNotHaveDuplicates()
        .isEqualTo(flag(Flagging.Policy.RANDOM, 0, 5, medians))
        .isNotEqualTo(
            new Flagging(Flagging.Policy.RANDOM, 0, 5, 2, 4, Flagging.Stop.PENALTY)
                .apply(around(medians)));
    assertThat(flag(Flagging.Policy.RANDOM, 0, 100, medians)).hasSize(50);
  }

  @ParameterizedTest
  @ValueSource(strings = {"WINDOW", "BINARY_SEGMENTATION"})
  void changePointsAreTheFirstSlicesOfANewLevel(Flagging.Policy policy) {
    double[] steps =
        IntStream.range(0, 40).mapToDouble(i -> (i < 12 ? 10 : i < 27 ? 90 : 30) + i % 2).toArray();

    assertThat(flag(policy, 0, 0, steps)).containsExactly(12, 27);
    assertThat(flag(policy, 0, 1, steps)).containsExactly(12);
    assertThat(new Flagging(policy, 0, 0, 1, 4, Flagging.Stop.RESIDUAL).apply(around(steps)))
        .containsExactly(12, 27);
    assertThat(flag(policy, 0, 3, 7, 7, 7, 7, 7)).isEmpty();
    assertThat(flag(policy, 0, 0, 7)).isEmpty();
  }

  @Property(seed = "7", tries = 100)
  void theKolmogorovSmirnovStatisticAgreesWithALibrarys(@ForAll long seed) {
    var random = new Random(seed);
    double[] a = random.ints(40, 0, 12).asDoubleStream().toArray();
    double[] b = random.ints(25, 2, 15).asDoubleStream().toArray();

    assertThat(counted(a).largestGapTo(counted(b)))
        .isCloseTo(new KolmogorovSmirnovTest().kolmogorovSmirnovStatistic(a, b), within(1e-12));
  }

  private static Distribution counted(double[] values) {
    double[] distinct = Arrays.stream(values).sorted().distinct().toArray();
    return new Distribution(
        distinct,
        Arrays.stream(distinct)
            .mapToLong(value -> Arrays.stream(values).filter(other -> other == value).count())
            .toArray());
  }
}
