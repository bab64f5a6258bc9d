package reprise.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import reprise.site.Site;

class PackerTest {
  private static Packer.Group group(
      String cell, int runs, long timeLimitSeconds, long timeoutMillis) {
    var all = new BitSet();
    all.set(1, runs + 1);
    return new Packer.Group(Map.of(cell, all), timeLimitSeconds, timeoutMillis, 1);
  }

  private static Packer packer(int maxArraySize, int runsPerJob) {
    return new Packer(new Site.Limits(0, maxArraySize, runsPerJob, 0, 0), true);
  }

  private static List<Integer> sizes(List<Packer.Packed> arrays) {
    return arrays.stream()
        .flatMap(array -> array.elements().stream())
        .map(shares -> shares.stream().mapToInt(share -> share.last() - share.first() + 1).sum())
        .toList();
  }

  @Test
  void aHundredThousandRunsFitTheLimitsEvenly() {
    List<Packer.Packed> arrays = packer(1000, 0).pack(List.of(group("a", 100_000, 0, 0)), 2500);

    assertThat(arrays)
        .extracting(array -> array.elements().size())
        .containsExactly(1000, 1000, 500);
    assertThat(sizes(arrays)).containsOnly(40);
  }

  @Test
  void runsPerJobFollowFromTheTimeLimitAndTheTimeout() {
    Packer packer = packer(1000, 0);

    assertThat(sizes(packer.pack(List.of(group("a", 33, 3600, 300_000)), 49)))
        .containsExactly(11, 11, 11);
    assertThat(packer.warnings()).isEmpty();
  }

  @Test
  void warnsWhenTheWorkMayNotFit() {
    Packer packer = packer(1000, 0);

    assertThat(sizes(packer.pack(List.of(group("a", 100, 3600, 300_000)), 4)))
        .containsExactly(25, 25, 25, 25);
    assertThat(packer.warnings())
        .singleElement()
        .asString()
        .contains("up to 25 runs", "holds only 11");
  }

  @Test
  void kindsOfJobBeyondTheBudgetWait() {
    Packer packer = packer(1000, 0);

    assertThat(packer.pack(List.of(group("a", 3, 0, 0), group("b", 3, 0, 0)), 1))
        .extracting(Packer.Packed::group)
        .containsExactly(0);
    assertThat(packer.warnings()).singleElement().asString().contains("2 kinds of job");
  }

  @Property(seed = "9", tries = 300)
  void everyRunIsInExactlyOneJobWithinTheLimits(@ForAll long seed) {
    var random = new Random(seed);
    List<Packer.Group> groups = new ArrayList<>();
    List<String> wanted = new ArrayList<>();
    for (int group = random.nextInt(4); group >= 0; group--) {
      Map<String, BitSet> cells = new LinkedHashMap<>();
      for (String cell : List.of(group + "a", group + "b")) {
        cells.put(cell, BitSet.valueOf(new long[] {random.nextLong() << 1 | 2}));
        cells.get(cell).stream().forEach(run -> wanted.add(cell + run));
      }
      groups.add(
          new Packer.Group(
              cells, random.nextInt(3) * 60L, random.nextInt(3) * 9000L, 1 + random.nextInt(3)));
    }
    int budget = groups.size() + random.nextInt(80);
    int maxArraySize = 1 + random.nextInt(20);

    List<Packer.Packed> arrays = packer(maxArraySize, random.nextInt(4)).pack(groups, budget);

    assertThat(sizes(arrays)).hasSizeLessThanOrEqualTo(budget).doesNotContain(0);
    assertThat(arrays).allMatch(array -> array.elements().size() <= maxArraySize);
    assertThat(
            arrays.stream()
                .flatMap(array -> array.elements().stream())
                .flatMap(List::stream)
                .flatMap(
                    share ->
                        IntStream.rangeClosed(share.first(), share.last())
                            .mapToObj(run -> share.cell() + run)))
        .containsExactlyElementsOf(wanted);
  }
}
