package reprise.diagnosis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static reprise.diagnosis.DiagnoserTest.timed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import reprise.diagnosis.Laboratory.World;
import reprise.files.Folders;
import reprise.results.Agreement;
import reprise.results.Diagnosis;

/**
 * Programs that mix results with timers, stamps and shares, under words that are meant to mislead.
 */
class GeneratedProgramsTest {
  private static final List<String> WORDS =
      List.of("time", "energy", "cross section", "CPU", "took", "mass", "wall", "acceptance", "");
  private static final List<String> UNITS = List.of("", " s", " %", " ms", " eV", " min");
  private static final List<String> DATES =
      List.of(
          "uuuu-MM-dd'T'HH:mm:ss.SSS",
          "EEE MMM ppd HH:mm:ss uuuu",
          "ddMMMuuuu 'at' HH'h'mm",
          "MM/dd/uu h:mm a",
          "uuuuMMdd_HHmmss",
          "d.M.uuuu H:mm:ss");

  private Random random;

  private <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Function<World, String> printed(int leastDecimals, ToDoubleFunction<World> value) {
    String format =
        anyOf(WORDS)
            + " %"
            + anyOf(List.of("", "12"))
            + "."
            + (leastDecimals + random.nextInt(5))
            + "f";
    String unit = anyOf(UNITS);
    return world -> String.format(Locale.ROOT, format, value.applyAsDouble(world)) + unit;
  }

  private Function<World, String> harmlessPiece() {
    double seconds = Math.pow(10, 2 * random.nextDouble() - 2.5);
    double constant = 100 * random.nextDouble();
    DateTimeFormatter date = DateTimeFormatter.ofPattern(anyOf(DATES), Locale.US);
    Function<World, String> duration = printed(2, world -> timed(world, seconds));
    Function<World, String> share =
        printed(1, world -> 50 * timed(world, seconds) / timed(world, seconds));
    return anyOf(
        List.of(
            duration,
            printed(0, world -> 1000 / timed(world, seconds)),
            printed(0, world -> constant),
            printed(0, world -> world.freeMemory() / 1024.0),
            world -> duration.apply(world) + " and " + share.apply(world),
            world ->
                date.format(Instant.ofEpochSecond(0, world.dateNanos()).atZone(ZoneOffset.UTC)),
            world -> "since " + world.dateNanos() / 1_000_000));
  }

  private Function<World, String> faultyPiece() {
    int values = anyOf(List.of(5, 100, 1_000_000));
    double step = anyOf(List.of(1.0, 0.01, 0.37));
    Function<Long, Double> drawn = seed -> new Random(seed * 7919).nextInt(1_000_000) * step;
    return anyOf(
        List.of(
            printed(2, world -> world.random(values) * step),
            printed(2, world -> world.cycles(1_000_000) * step),
            printed(2, world -> drawn.apply(world.dateNanos() / 1000)),
            printed(2, world -> drawn.apply((long) (1e9 * timed(world, 0.01)))),
            printed(12, world -> 14 + 1e-9 * timed(world, 0.1) / timed(world, 0.1)),
            world -> "peak on 2031-0" + (1 + world.random(9)) + "-1" + world.random(10)));
  }

  private Function<World, String> programOf(List<Function<World, String>> pieces) {
    Collections.shuffle(pieces, random);
    List<String> ends = pieces.stream().map(unused -> anyOf(List.of("\n", "\n", " | "))).toList();
    int steps = 1 + random.nextInt(3);
    return world -> {
      var text = new StringBuilder();
      for (int step = 0; step < steps; step++) {
        for (int at = 0; at < pieces.size(); at++) {
          text.append(pieces.get(at).apply(world)).append(ends.get(at));
        }
        text.append("end of step ").append(step).append('\n');
      }
      return text.toString();
    };
  }

  @Property(seed = "24", tries = 300)
  void resultsAreFoundAndNothingElseIs(@ForAll long seed, @ForAll boolean isFaulty)
      throws IOException {
    random = new Random(seed);
    List<Function<World, String>> pieces =
        new ArrayList<>(Stream.generate(this::harmlessPiece).limit(1 + random.nextInt(6)).toList());
    if (isFaulty) {
      pieces.add(faultyPiece());
    }
    Path folder = Files.createTempDirectory("programs");
    try {
      var laboratory = new Laboratory(folder, seed, programOf(pieces)).withRuns(6);
      Diagnosis found = laboratory.settle();

      assertThat(found.outputs().agreement())
          .as(
              "%s %s",
              laboratory.printedByOrdinaryRuns().stream().limit(2).collect(joining("--\n")),
              found.outputs())
          .isEqualTo(isFaulty ? Agreement.DIFFERS : Agreement.SAME);
      assertThat(laboratory.followUpsMade())
          .isLessThanOrEqualTo(isFaulty ? 32 : DiagnoserTest.mostFollowUpsIfClean(found));
    } finally {
      Folders.delete(folder);
    }
  }
}
