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
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reprise.flag.Flagged;
import reprise.graph.GraphFile;
import reprise.graph.RunFile;
import reprise.graph.RunGraph;
import reprise.graph.TraceScript;
import reprise.results.Agreement;
import reprise.results.Expectation;
import reprise.results.Judgement;
import reprise.results.Verdict;
import reprise.slice.Selection;
import reprise.source.CodeFinder;
import reprise.source.Source;
import reprise.storage.Folders;
import reprise.trace.Gap;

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
      RunGraph graph = trace.read();
      Path file = folder.resolve("graph-" + graph.execution().structure());
      if (!Files.exists(file)) {
        GraphFile.publish(file, graph);
      }
      runs.add(new ComparedRun(runs.size() + 1, graph.execution(), file, trace));
    }
    var settings = ComparisonSettings.of(analysis, List.of(), false);
    var shelf = new SliceShelf(folder.resolve("shelf"));
    for (int part : partsOfThree) {
      shelf.fill(runs, settings, part, 3);
    }
    CellComparer.compare(runs, settings, new CodeFinder(List.of(), Instant.EPOCH), shelf, folder);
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

    assertThat(compare(List.of(racing(1), racing(2)), kernels, 1, 2)).isEqualTo(alone);
    assertThat(Folders.names(folder.resolve("shelf")))
        .containsExactly("eh-position.0", "wl-position-1.1");
    Files.copy(folder.resolve("shelf/eh-position.0"), folder.resolve("shelf/eh-position.1"));
    assertThat(compare(List.of(racing(1), racing(2)), kernels).kernels().get(1).hasDistance())
        .isFalse();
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
            tuple("MPI_Barrier", 18L, 0.6, 12.0 / 19),
            tuple("MPI_Isend", 6L, 0.2, 2.0 / 19),
            tuple("MPI_Wait", 6L, 0.2, 2.0 / 19));
  }

  private static TraceScript broadcasting(int bytes, Gap.Reason... gaps) {
    var trace = new TraceScript(1);
    trace.rank(0).collective("MPI_Bcast", 0, bytes);
    Arrays.stream(gaps).forEach(trace.rank(0)::gap);
    return trace;
  }

  private Judgement judge(int failures, TraceScript... traces) throws IOException {
    return Judgement.of(compare(List.of(traces)), failures);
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
    assertThat(Judgement.of(Comparison.OF_NO_RUNS, 3))
        .isEqualTo(new Judgement(Verdict.UNKNOWN, "all runs failed", null));
  }

  @Test
  void theVerdictSeesWhatTheKernelDoesNot() throws IOException {
    Comparison comparison = compare(List.of(broadcasting(1), broadcasting(2)));

    assertThat(comparison.kernels().get(0).slices().get(0).max()).isZero();
    assertThat(Judgement.of(comparison, 0).verdict()).isEqualTo(Verdict.NONDETERMINISTIC);
  }

  @Test
  void unseenCommunicationIsNeverDeterministic() throws IOException {
    Comparison comparison =
        compare(List.of(broadcasting(1, Gap.Reason.ONE_SIDED), broadcasting(1)));
    Judgement equal = Judgement.of(comparison, 0);

    assertThat(equal.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(equal.reason()).contains("one-sided");
    assertThat(
            Arrays.stream(Expectation.values())
                .map(expected -> expected.check(comparison, 0, null, List.of()).holds()))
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
            IntStream.rangeClosed(0, LoadedRuns.MOST_GRAPHS)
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
    assertThat(comparison.notes()).anyMatch(note -> note.contains("2000 of the 2001 runs"));
  }
}
