package reprise.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reprise.files.Folders;
import reprise.flag.Flagged;
import reprise.graph.RunFile;
import reprise.graph.TraceScript;
import reprise.model.Gap;
import reprise.results.Agreement;
import reprise.results.Diagnosis;
import reprise.results.Expectation;
import reprise.results.Judgement;
import reprise.results.Verdict;
import reprise.slice.Selection;
import reprise.source.CodeFinder;
import reprise.source.Source;

class CellComparerTest {
  @TempDir Path folder;

  private Comparison compare(List<TraceScript> traces) throws IOException {
    return compare(traces, Analysis.DEFAULT);
  }

  private Comparison compare(List<TraceScript> traces, Analysis analysis, int... partsOfThree)
      throws IOException {
    List<ComparedRun> runs = new ArrayList<>();
    for (TraceScript script : traces) {
      var trace = new RunFile(Files.write(folder.resolve("trace-" + runs.size()), script.bytes()));
      runs.add(ComparedRun.of(runs.size() + 1, trace, trace.path()));
    }
    var settings = ComparisonSettings.of(analysis, List.of(), false);
    Path shared = folder.resolve("shared");
    for (int part : partsOfThree) {
      CellComparer.compareShare(runs, settings, shared, part, 3);
    }
    CellComparer.compare(
        runs, settings, new CodeFinder(List.of(), Instant.EPOCH, code -> code), shared, folder);
    return Comparison.read(folder);
  }

  /** A calm slice with a broadcast, then one in which ranks 1 and 2 race to rank 0. */
  private static TraceScript racing(int winner) {
    TraceScript trace = new TraceScript(3).barrier().everywhere("MPI_Bcast").barrier();
    trace.rank(1).send(0, 0, 0, 4);
    trace.rank(2).send(0, 0, 0, 4);
    trace.rank(0).receive(TraceScript.ANY, winner);
    trace.rank(0).receive(TraceScript.ANY, 3 - winner);
    return trace.barrier();
  }

  @Test
  void aSubsetNarrowsTheDistancesButNotTheVerdictOrTheSources() throws IOException {
    Comparison comparison =
        compare(
            List.of(racing(1), racing(1), racing(2)),
            new Analysis(
                List.of(),
                null,
                List.of(),
                new Selection(List.of(new Selection.Range(1, 2))),
                new Selection(List.of(new Selection.Range(1, 1)))));

    assertThat(comparison.kernels().get(0).slices())
        .extracting(KernelResult.SliceSummary::index, KernelResult.SliceSummary::max)
        .containsExactly(tuple(1, 0.0));
    assertThat(comparison.runsDiffer()).isTrue();
    assertThat(comparison.sources())
        .extracting(Source::mpiFunction, Source::cause)
        .containsExactly(tuple("MPI_Irecv", Source.Cause.WILDCARD));
  }

  @Test
  void slicesThatOtherJobsMeasuredAreTakenOverAndTheRestAreMadeUp() throws IOException {
    var kernels =
        new Analysis(
            List.of("wl-position-1", "eh-position"), null, List.of(), Selection.ALL, Selection.ALL);
    Comparison alone = compare(List.of(racing(1), racing(2)), kernels);

    assertThat(compare(List.of(racing(1), racing(2)), kernels, 0, 1)).isEqualTo(alone);
    assertThat(Folders.names(folder.resolve("shared")))
        .containsExactly(
            "eh-position.0", "idle.-1", "idle.2", "pairs.1", "pairs.2", "wl-position-1.0");
    Files.copy(folder.resolve("shared/eh-position.0"), folder.resolve("shared/eh-position.1"));
    assertThat(compare(List.of(racing(1), racing(2)), kernels).kernels().get(1).hasDistance())
        .isFalse();
  }

  /** The bits of {@code winners} say who wins each of six races. */
  private static TraceScript racingSixTimes(int winners) {
    var trace = new TraceScript(3);
    for (int race = 0; race < 6; race++) {
      int winner = 1 + (winners >> race & 1);
      trace.rank(1).send(0, 0, 0, 4);
      trace.rank(2).send(0, 0, 0, 4);
      trace.rank(0).at(race + 1).receive(TraceScript.ANY, winner);
      trace.rank(0).receive(TraceScript.ANY, 3 - winner);
      trace.barrier();
    }
    return trace;
  }

  @Test
  void jobsThatShareThePairsOfRunsFindWhatOneJobDoes() throws IOException {
    List<TraceScript> traces =
        IntStream.range(0, RunPairs.LARGEST_PANEL + 5)
            .mapToObj(CellComparerTest::racingSixTimes)
            .toList();
    Comparison alone = compare(traces);

    assertThat(alone.sources())
        .extracting(Source::line)
        .containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6);
    assertThat(compare(traces, Analysis.DEFAULT, 1)).isEqualTo(alone);
    assertThat(Folders.names(folder.resolve("shared")))
        .filteredOn(name -> name.startsWith("pairs"))
        .containsExactly("pairs.34", "pairs.37");
    assertThat(compare(traces, Analysis.DEFAULT, 0, 2)).isEqualTo(alone);
  }

  @Test
  void pairsThatAnotherJobComparedAreTakenOverUnlessTheirFileIsDamaged() throws IOException {
    List<TraceScript> traces = List.of(racing(1), racing(2));
    Comparison whole = compare(traces, Analysis.DEFAULT, 0);
    Path shared = folder.resolve("shared");

    Files.writeString(shared.resolve("pairs.2"), Files.readString(shared.resolve("pairs.1")));
    assertThat(compare(traces).sources()).isEmpty();
    Files.writeString(shared.resolve("pairs.2"), "{");
    assertThat(compare(traces)).isEqualTo(whole);
  }

  /** Ranks 1 and 2 race to rank 0 again and again at line 1, and then once at line 2. */
  private static TraceScript racingAtLength(long seed, int lastWinner) {
    var trace = new TraceScript(3);
    var random = new Random(seed);
    long rounds = ExaminedRuns.USUAL_EVENTS / ExaminedRuns.FEWEST_RUNS / 4;
    for (long round = 0; round <= rounds; round++) {
      int winner = round < rounds ? 1 + random.nextInt(2) : lastWinner;
      if (round == rounds) {
        trace.barrier();
      }
      trace.rank(1).send(0, 0, 0, 4);
      trace.rank(2).send(0, 0, 0, 4);
      trace.rank(0).at(round < rounds ? 1 : 2).receive(TraceScript.ANY, winner);
      trace.rank(0).receive(TraceScript.ANY, 3 - winner);
    }
    return trace;
  }

  @Test
  void amongLargeRunsARaceThatOnlyTheLastShowsIsStillFound() throws IOException {
    Comparison comparison =
        compare(
            IntStream.range(0, 7).mapToObj(run -> racingAtLength(run, run < 6 ? 1 : 2)).toList());

    assertThat(comparison.sources()).extracting(Source::line).containsExactly(1, 2);
    assertThat(comparison.notes()).singleElement().asString().contains("counted in 5 of the 7");
  }

  @Test
  void callPathsAreCountedInFlaggedSlicesAgainstAll() throws IOException {
    Flagged flagged = compare(List.of(racing(1), racing(2), racing(2))).flagged().get(0);

    assertThat(flagged.slices()).containsExactly(1);
    assertThat(flagged.callPaths())
        .extracting(
            Flagged.PathCount::mpiFunction,
            Flagged.PathCount::flaggedEvents,
            Flagged.PathCount::flaggedShare,
            Flagged.PathCount::share)
        .containsExactlyInAnyOrder(
            tuple("MPI_Barrier", 18L, 0.6, 9.0 / 16),
            tuple("MPI_Isend", 6L, 0.2, 2.0 / 16),
            tuple("MPI_Wait", 6L, 0.2, 2.0 / 16));
  }

  private static TraceScript broadcasting(int bytes, Gap.Reason... gaps) {
    var trace = new TraceScript(1);
    trace.rank(0).collective("MPI_Bcast", 0, bytes);
    Arrays.stream(gaps).forEach(trace.rank(0)::gap);
    return trace;
  }

  private Judgement judge(int failures, TraceScript... traces) throws IOException {
    return judge(compare(List.of(traces)), failures);
  }

  @Test
  void equalRunsAreDeterministicUnlessSomeFailed() throws IOException {
    assertThat(judge(0, broadcasting(1), broadcasting(1)))
        .isEqualTo(new Judgement(Verdict.DETERMINISTIC, null, Agreement.SAME));
    assertThat(judge(1, broadcasting(1), broadcasting(1)).verdict())
        .isEqualTo(Verdict.NONDETERMINISTIC);
  }

  @Test
  void oneRunOrNoneProvesNothing() throws IOException {
    assertThat(judge(0, broadcasting(1)))
        .isEqualTo(new Judgement(Verdict.UNKNOWN, "there is only one run to compare", null));
    assertThat(judge(Comparison.OF_NO_RUNS, 3))
        .isEqualTo(new Judgement(Verdict.UNKNOWN, "all runs failed", null));
  }

  @Test
  void theVerdictSeesWhatTheKernelDoesNot() throws IOException {
    Comparison comparison = compare(List.of(broadcasting(1), broadcasting(2)));

    assertThat(comparison.kernels().get(0).slices().get(0).max()).isZero();
    assertThat(judge(comparison, 0).verdict()).isEqualTo(Verdict.NONDETERMINISTIC);
  }

  @Test
  void unseenCommunicationIsNeverDeterministic() throws IOException {
    Comparison comparison =
        compare(List.of(broadcasting(1, Gap.Reason.ONE_SIDED), broadcasting(1)));
    Judgement equal = judge(comparison, 0);

    assertThat(equal.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(equal.reason()).contains("one-sided");
    assertThat(
            Arrays.stream(Expectation.values())
                .map(
                    expected ->
                        expected.check(comparison, noDoubts(comparison), 0, List.of()).holds()))
        .containsOnly(false);
    assertThat(judge(0, broadcasting(1, Gap.Reason.ONE_SIDED), broadcasting(2)).verdict())
        .isEqualTo(Verdict.NONDETERMINISTIC);
  }

  @Test
  void aTraceThatWasCutShortProvesNoDifference() throws IOException {
    assertThat(judge(0, broadcasting(1, Gap.Reason.AT_SIZE_LIMIT), broadcasting(2)).verdict())
        .isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void beyondTheLimitDistancesAreSampledButTheVerdictIsNot() throws IOException {
    Comparison comparison =
        compare(
            IntStream.rangeClosed(0, ChosenRuns.MOST_GRAPHS)
                .mapToObj(CellComparerTest::broadcasting)
                .toList());
    var runs = new BitSet();
    DistanceFile.read(
        folder.resolve(DistanceFile.NAME),
        (kernel, slice, a, b, distance) -> {
          runs.set(a);
          runs.set(b);
        });

    assertThat(comparison.distinctExecutions()).isEqualTo(2001);
    assertThat(runs.cardinality()).isEqualTo(2000);
    assertThat(comparison.distanceNotes()).anyMatch(note -> note.contains("2000 of the 2001 runs"));
  }

  private static Diagnosis noDoubts(Comparison comparison) {
    return new Diagnosis(
        1,
        comparison.sources(),
        null,
        Diagnosis.Outputs.NOT_COMPARED,
        Diagnosis.Variation.NONE,
        List.of(),
        null,
        null,
        List.of(),
        false,
        false,
        List.of(),
        List.of(),
        List.of());
  }

  private static Judgement judge(Comparison comparison, int failures) {
    return Judgement.of(comparison, noDoubts(comparison), failures);
  }
}
