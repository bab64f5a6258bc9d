package reprise.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reprise.graph.GraphFile;
import reprise.graph.RunGraph;
import reprise.graph.TraceScript;
import reprise.kernel.Kernel;
import reprise.results.Agreement;
import reprise.results.Expectation;
import reprise.results.Judgement;
import reprise.results.Verdict;
import reprise.slice.Slicing;
import reprise.trace.Gap;

class CellComparerTest {
  @TempDir Path folder;

  private Comparison compare(List<TraceScript> traces) throws IOException {
    List<ComparedRun> runs = new ArrayList<>();
    for (TraceScript trace : traces) {
      RunGraph graph = trace.build();
      Path file = folder.resolve("graph-" + graph.execution().structure());
      if (!Files.exists(file)) {
        GraphFile.publish(file, graph);
      }
      runs.add(new ComparedRun(runs.size() + 1, graph.execution(), file));
    }
    CellComparer.compare(
        runs, new ComparisonSettings(List.of(Kernel.DEFAULT), Slicing.AUTO, List.of()), folder);
    return Comparison.read(folder);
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
    Judgement equal = judge(0, broadcasting(1, Gap.Reason.ONE_SIDED), broadcasting(1));

    assertThat(equal.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(equal.reason()).contains("one-sided");
    assertThat(
            Arrays.stream(Expectation.values())
                .map(expected -> expected.check(equal, null, 0).holds()))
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
            IntStream.rangeClosed(0, CellComparer.MOST_EXECUTIONS)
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
