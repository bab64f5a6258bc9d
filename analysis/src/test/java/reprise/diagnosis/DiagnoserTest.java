package reprise.diagnosis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import reprise.diagnosis.Laboratory.World;
import reprise.factor.Factor;
import reprise.results.Agreement;
import reprise.results.Diagnosis;
import reprise.results.SetAside;

class DiagnoserTest {
  @TempDir Path folder;

  static String line(String format, Object... values) {
    return String.format(Locale.ROOT, format, values) + "\n";
  }

  static double timed(World world, double seconds) {
    double began = world.seconds();
    world.work(seconds);
    return world.seconds() - began;
  }

  private static Arguments row(String name, String expected, Function<World, String> program) {
    return arguments(name, expected, program);
  }

  private static String sortedTable(World world) {
    List<Map.Entry<String, Double>> rows = new ArrayList<>();
    for (String name : List.of("solve", "assemble", "reduce", "transform", "write", "read")) {
      rows.add(Map.entry(name, timed(world, 0.1)));
    }
    rows.sort(Map.Entry.comparingByValue(Comparator.reverseOrder()));
    return rows.stream()
        .limit(4)
        .map(row -> line("%-10s 3 %8.3f", row.getKey(), row.getValue()))
        .collect(joining("", "energy -1.5\n", "done\n"));
  }

  static Stream<Arguments> harmless() {
    return Stream.of(
        row("a duration", "MEASUREMENT", world -> line("took %f", timed(world, 0.3))),
        row("a rate", "MEASUREMENT", world -> line("%.1f steps/s", 5000 / timed(world, 0.3))),
        row("a coarse timer", "MEASUREMENT", world -> line("%.2f", timed(world, 0.005))),
        row("free memory", "MEASUREMENT", world -> line("MemFree %d", world.freeMemory())),
        row(
            "a percentage",
            "SHARE",
            world -> line("busy %.2f %%", 50 * timed(world, 0.1) / timed(world, 0.1))),
        row(
            "a share beside its duration",
            "MEASUREMENT SHARE",
            world -> {
              double part = timed(world, 0.1);
              return line("pair %f %.3f", part, part / (part + timed(world, 0.2)));
            }),
        row("a date", "STAMP", world -> line("at %s", Instant.ofEpochSecond(0, world.dateNanos()))),
        row("a table sorted by time", "MEASUREMENT ROW", DiagnoserTest::sortedTable));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("harmless")
  void whatExperimentsShowToBeNoResultIsSetAside(
      String name, String kinds, Function<World, String> program) throws IOException {
    var laboratory = new Laboratory(folder, 24, program).withRuns(10);
    Diagnosis found = laboratory.settle();

    assertThat(found.outputs().agreement()).as("%s", found.outputs()).isEqualTo(Agreement.SAME);
    assertThat(
            found.setAside().stream()
                .map(SetAside::kind)
                .distinct()
                .sorted()
                .map(Enum::name)
                .collect(joining(" ")))
        .isEqualTo(kinds);
    assertThat(laboratory.followUpsMade()).isLessThanOrEqualTo(mostFollowUpsIfClean(found));
  }

  /** Three, and one for each of four runs if a share is in doubt. */
  static int mostFollowUpsIfClean(Diagnosis found) {
    return found.setAside().stream().anyMatch(place -> place.kind() == SetAside.Kind.SHARE) ? 7 : 3;
  }

  private static String withinBudget(World world) {
    int steps = 0;
    for (double began = world.seconds(); world.seconds() - began < 1; steps++) {
      world.work(0.0002);
    }
    return line("%d steps", steps);
  }

  static Stream<Arguments> faulty() {
    String clock = Factor.CLOCK.cause();
    String random = Factor.RANDOM.cause();
    return Stream.of(
        row(
            "a random percentage beside a time",
            random,
            world ->
                line("acceptance %.2f %% in %f s", world.random(10_000) / 100.0, timed(world, 1))),
        row(
            "one of five values",
            random,
            world -> line("level %d", 7 * world.random(5)) + line("took %f", timed(world, 1))),
        row(
            "a seed from the date",
            clock,
            world -> line("half-life %f s", new Random(world.dateNanos()).nextDouble())),
        row(
            "a seed from a timer",
            clock,
            world ->
                line("cross section %f", new Random((long) (1e9 * timed(world, 1))).nextDouble())),
        row("a time budget", clock, DiagnoserTest::withinBudget),
        row(
            "a sum that is split by time",
            clock,
            world -> {
              double took = timed(world, 0.1);
              return line("energy %.17g in %f s", 14 + 1e-12 * took / timed(world, 0.1), took);
            }),
        row(
            "a count that a share decides",
            clock,
            world -> {
              double took = timed(world, 0.1);
              return line("%d rows in %f s", (int) (1000 * took / timed(world, 0.1)), took);
            }),
        row(
            "a result in a column of timers",
            random,
            world -> line("%f", timed(world, 1)) + line("%f", world.random(999_999) / 1e6)),
        row(
            "blocks by free memory",
            Factor.MACHINE.cause(),
            world -> line("blocks %d", world.freeMemory() % 1000)),
        row(
            "the first name",
            Factor.LISTING.cause(),
            world -> line("file %d", world.firstName(999))),
        row(
            "an address",
            Factor.MEMORY.cause(),
            world -> line("%d", world.fixed.contains(Factor.MEMORY) ? 5 : world.cycles(99_999))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faulty")
  void aResultIsNamedWithItsReason(String name, String cause, Function<World, String> program)
      throws IOException {
    Diagnosis found = new Laboratory(folder, 24, program).withRuns(4).settle();

    assertThat(found.outputs().agreement()).isEqualTo(Agreement.DIFFERS);
    assertThat(found.difference()).isEqualTo("the results differ, because of " + cause);
  }

  @Test
  void otherLinesDoNotSpeakForAPercentageThatJumpsInOneRun() throws IOException {
    int[] executions = {0};
    Function<World, String> program =
        world ->
            line("counter 0: %.2f %%", 50 * timed(world, 0.1) / timed(world, 0.1))
                + line("counter 1: %.2f %%", ++executions[0] == 5 ? 12.5 : 99);

    assertThat(new Laboratory(folder, 24, program).withRuns(6).settle().outputs().agreement())
        .isEqualTo(Agreement.DIFFERS);
  }

  @Test
  void aCoinThatATimerSeedsIsRarelyTakenForAShare() throws IOException {
    Function<World, String> coin =
        world -> {
          var random = new SplittableRandom((long) (1e9 * timed(world, 1)));
          return line("accuracy %d %%", 90 + 5 * random.nextInt(2));
        };
    int missed = 0;
    for (int seed = 0; seed < 30; seed++) {
      Path own = Files.createDirectory(folder.resolve("coin" + seed));
      Diagnosis found = new Laboratory(own, seed, coin).withRuns(10).settle();
      missed += found.outputs().agreement() == Agreement.DIFFERS ? 0 : 1;
    }

    // Five experiments that each agree half of the time leave one in 32.
    assertThat(missed).isLessThanOrEqualTo(3);
  }

  @Test
  void aTableGoesOnPastANameThatDiffersFromAnEarlierOneOnlyInANumber() throws IOException {
    Function<World, String> program =
        world -> {
          var table = new StringBuilder();
          for (String name : List.of("fft_40", "solve", "write", "fft_20")) {
            table.append(line("%-10s %9.6f", name, timed(world, 0.1)));
          }
          double brief = timed(world, 0.1);
          boolean isListed = brief > timed(world, 0.1);
          return table + (isListed ? line("%-10s %9.6f", "mix", brief) : "");
        };
    int withRowOnlyInBase = 0;
    for (int seed = 0; seed < 20; seed++) {
      var laboratory = new Laboratory(folder.resolve("" + seed), seed, program).withRuns(2);
      List<String> printed = laboratory.printedByOrdinaryRuns();
      if (printed.get(0).contains("mix") && !printed.get(1).contains("mix")) {
        withRowOnlyInBase++;
        assertThat(laboratory.settle().difference()).as("seed %d", seed).isNull();
      }
    }
    assertThat(withRowOnlyInBase).isPositive();
  }

  @Test
  void aRoundNumberThatDoublesByChanceIsNoMeasurement() throws IOException {
    Function<World, String> program =
        world -> line("step %.6f", 0.25 * (1 + world.random(2))) + line("took %f", timed(world, 1));
    for (int seed = 0; seed < 10; seed++) {
      Path own = Files.createDirectory(folder.resolve("round" + seed));

      assertThat(new Laboratory(own, seed, program).withRuns(10).settle().outputs().agreement())
          .isEqualTo(Agreement.DIFFERS);
    }
  }

  @Test
  void aSeedThatTwoRunsShareByChanceIsStillFound() throws IOException {
    var laboratory =
        new Laboratory(
            folder,
            24,
            world -> line("%d", new Random(world.dateNanos() / 3_600_000_000_000L).nextInt()));

    assertThat(laboratory.withRuns(2).printedByOrdinaryRuns().stream().distinct()).hasSize(1);
    assertThat(laboratory.settle().difference()).endsWith(Factor.CLOCK.cause());
  }

  @Test
  void whatNothingHoldsGetsNoReasonAndWhatWasTriedIsSaid() throws IOException {
    Diagnosis found =
        new Laboratory(folder, 24, world -> line("%d in %f", world.cycles(99_999), timed(world, 1)))
            .withRuns(2)
            .settle();

    assertThat(found.difference()).isEqualTo("the results differ");
    assertThat(found.notes()).anyMatch(note -> note.contains("vary even with the clock"));
  }

  @Test
  void twoReferencesThatAgreeByChanceGetNothingBlamed() throws IOException {
    int[] references = {0};
    Function<World, String> program =
        world -> {
          boolean isHeld = world.fixed.contains(Factor.MEMORY);
          int outcome = isHeld && ++references[0] <= 2 ? 5 : world.cycles(99_999);
          return line("%d in %f", outcome, timed(world, 1));
        };

    Diagnosis found = new Laboratory(folder, 24, program).withRuns(2).settle();

    assertThat(found.difference()).isEqualTo("the results differ");
    assertThat(found.sources()).isEmpty();
  }

  @Test
  void fewOutcomesDoNotMakeTheReasonAMatterOfChance() throws IOException {
    Function<World, String> coin =
        world -> line("%d", world.random(2)) + line("%f", timed(world, 1));
    for (int seed : IntStream.range(0, 30).toArray()) {
      Diagnosis found = new Laboratory(folder.resolve("" + seed), seed, coin).withRuns(10).settle();

      assertThat(found.difference()).as("seed %d", seed).endsWith(Factor.RANDOM.cause());
    }
  }

  @Test
  void withoutItsExperimentsATimerIsNeitherAResultNorSetAside() throws IOException {
    var laboratory =
        new Laboratory(folder, 24, world -> line("took %f", timed(world, 1))).withRuns(2);
    List<Path> before = allFiles();
    Diagnoser.Knowledge known = laboratory.know();

    assertThat(known.diagnosis().outputs().agreement()).isNull();
    assertThat(known.diagnosis().setAside()).isEmpty();
    assertThat(known.missed()).hasSize(2);
    assertThat(laboratory.know()).isEqualTo(known);
    assertThat(allFiles()).isEqualTo(before);
  }

  private List<Path> allFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.sorted().toList();
    }
  }

  @Test
  void aFollowUpThatHangsIsMentionedAndSettlesNothing() throws IOException {
    Function<World, String> impatient =
        world -> {
          double took = timed(world, 1);
          return took > 1.5 ? null : line("took %f", took);
        };
    Diagnosis found = new Laboratory(folder, 24, impatient).withRuns(2).settle();

    assertThat(found.outputs().agreement()).isNull();
    assertThat(found.notes()).anyMatch(note -> note.contains("other random bytes hung"));
  }

  @Test
  void aSeededCellIsJudgedByRepeatingOneSeed() throws IOException {
    for (int noise : new int[] {1, 1000}) {
      var laboratory =
          new Laboratory(
              folder.resolve("" + noise),
              24,
              world -> line("%d in %f", 1000 * world.run + world.random(noise), timed(world, 1)));
      laboratory.seeding = "${seed}";
      Diagnosis found = laboratory.withRuns(3).settle();

      assertThat(found.outputs().agreement())
          .isEqualTo(noise == 1 ? Agreement.SAME : Agreement.DIFFERS);
      assertThat(found.seeding()).isEqualTo("${seed}");
    }
  }
}
