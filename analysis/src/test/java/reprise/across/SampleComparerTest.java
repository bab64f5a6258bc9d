package reprise.across;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reprise.files.Fingerprint;
import reprise.output.Difference;
import reprise.output.OutputComparer;
import reprise.output.RunOutput;
import reprise.results.Agreement;
import reprise.results.Diagnosis;
import reprise.stamp.Circumstances;

class SampleComparerTest {
  private static final OutputComparer COMPARER = new OutputComparer(name -> true, List.of());

  @TempDir Path folder;

  private boolean isSeeded;
  private boolean hasContent = true;

  private record Printed(int number, RunOutput output, String text, boolean hasContent)
      implements Sample.Run {
    @Override
    public boolean hasContentOf(String name) {
      return hasContent;
    }

    @Override
    public Set<String> names() {
      return Set.of("stdout");
    }

    @Override
    public String digestOf(String name) {
      return Fingerprint.sha256(text);
    }
  }

  /** As the diagnosis would have it: what differs in a line with "took" is a measured time. */
  private Sample sample(String... printed) throws IOException {
    List<Sample.Run> runs = new ArrayList<>();
    List<Difference.Place> measured = new ArrayList<>();
    List<Diagnosis.Spread> spreads = new ArrayList<>();
    for (String text : printed) {
      Path own = Files.createTempDirectory(folder, "run");
      Files.writeString(own.resolve("stdout.log"), text.replace("|", "\n"));
      Files.writeString(own.resolve("stderr.log"), "");
      var output = new RunOutput(own, true, Circumstances.UNKNOWN);
      runs.add(new Printed(runs.size() + 1, output, text, hasContent));
      for (Difference found : COMPARER.compare(runs.get(0).output(), output).values()) {
        if (found.place().shape().contains("took")) {
          measured.add(found.place());
        } else {
          spreads.add(new Diagnosis.Spread(found.place(), found.deviation().absolute()));
        }
      }
    }
    return new Sample(runs, isSeeded, new Diagnosis.Variation(measured, spreads), Map.of());
  }

  private static Agreement between(Sample a, Sample b) throws IOException {
    return SampleComparer.compare(a, b, COMPARER, UnaryOperator.identity()).agreement();
  }

  @Test
  void aCountChangesThoughItSharesItsLineWithATime() throws IOException {
    Sample before = sample("45 took 1.25", "45 took 1.27");

    assertThat(between(before, sample("45 took 9.61", "45 took 9.62"))).isEqualTo(Agreement.SAME);
    assertThat(between(before, sample("36 took 1.25", "36 took 1.27")))
        .isEqualTo(Agreement.DIFFERS);
  }

  @Test
  void whatVariesWithinASideHasChangedOnlyIfItMovesFarBeyondThat() throws IOException {
    Sample before = sample("sum 3.001", "sum 3.002");

    assertThat(between(before, sample("sum 3.005", "sum 3.005"))).isEqualTo(Agreement.SAME);
    assertThat(between(before, sample("sum 1998.001", "sum 1998.002")))
        .isEqualTo(Agreement.DIFFERS);
  }

  @Test
  void aNoisySideExcusesOnlyWhatLiesNearItsOwnValues() throws IOException {
    Sample steady = sample("sum 3", "sum 3", "sum 3");
    Sample racy = sample("sum 4", "sum 5", "sum 4");

    assertThat(between(steady, sample("sum 1998", "sum 2030"))).isEqualTo(Agreement.DIFFERS);
    assertThat(between(sample("sum 4000", "sum 5000"), racy)).isEqualTo(Agreement.DIFFERS);
    assertThat(between(steady, sample("sum 1998", "sum 3"))).isEqualTo(Agreement.SAME);
    assertThat(between(racy, sample("sum 1998", "sum 5"))).isEqualTo(Agreement.SAME);
  }

  @Test
  void underASeedEachRunHasToAgreeWithItsTwin() throws IOException {
    isSeeded = true;
    Sample before = sample("x 1", "x 2", "x 3");

    assertThat(between(before, sample("x 1", "x 2"))).isEqualTo(Agreement.SAME);
    assertThat(between(before, sample("x 1", "x 2", "x 2"))).isEqualTo(Agreement.DIFFERS);
  }

  @Test
  void aDigestSettlesOnlyWhatIsEqualOrSteady() throws IOException {
    Sample steady = sample("x 2", "x 2");
    Sample timed = sample("x 1|took 0.3", "x 1|took 0.4");
    hasContent = false;

    assertThat(between(sample("x 2", "x 2"), steady)).isEqualTo(Agreement.SAME);
    assertThat(between(sample("x 1", "x 1"), steady)).isEqualTo(Agreement.DIFFERS);
    assertThat(between(sample("x 1|took 0.1", "x 1|took 0.2"), timed)).isNull();
  }

  @Test
  void withoutRunsOrResultsNothingIsKnown() throws IOException {
    assertThat(between(sample(), sample("x 1"))).isNull();
    assertThat(between(sample("", ""), sample("", ""))).isNull();
  }

  @Test
  void aFileElsewhereThatOnlyOneSideKeptAccountOfIsNotKnown() throws IOException {
    Sample later = sample("done");
    Files.writeString(
        later.runs().get(0).output().folder().resolve("output.index"),
        String.join("\0", "1", "wrote", "/scratch/out", "aa aa 1-out", "end", "", "", ""));

    assertThat(between(sample("done"), later)).isNull();
    assertThat(between(later, later)).isEqualTo(Agreement.SAME);
  }

  /** Lines of steady results, noisy results and times, on a machine of any speed. */
  @Test
  void exactlyAChangedResultIsFoundAmongTimesAndNoise() throws IOException {
    for (int seed = 0; seed < 60; seed++) {
      var random = new Random(seed);
      int[] kinds = random.ints(2 + random.nextInt(5), 0, 3).toArray();
      int changed = random.nextInt(kinds.length * 2);
      boolean changesResult = changed < kinds.length && kinds[changed] != 2;

      Agreement found = between(sampleOf(kinds, -1, random), sampleOf(kinds, changed, random));

      assertThat(found)
          .as("seed %d", seed)
          .isEqualTo(changesResult ? Agreement.DIFFERS : Agreement.SAME);
    }
  }

  private Sample sampleOf(int[] kinds, int changed, Random random) throws IOException {
    double speed = Math.pow(10, random.nextInt(3));
    return sample(
        IntStream.range(0, 4)
            .mapToObj(
                run -> {
                  var text = new StringBuilder();
                  for (int line = 0; line < kinds.length; line++) {
                    double value = 7 + (line == changed ? 1 : 0);
                    double noise = random.nextDouble();
                    text.append(
                        String.format(
                            Locale.ROOT,
                            "%s %s %.9f|",
                            (char) ('a' + line),
                            kinds[line] == 2 ? "took" : "is",
                            List.of(value, value + noise * 1e-6, speed * (1 + noise))
                                .get(kinds[line])));
                  }
                  return text.toString();
                })
            .toArray(String[]::new));
  }
}
