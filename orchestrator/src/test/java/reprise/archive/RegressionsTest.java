package reprise.archive;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reprise.comparison.Comparison;
import reprise.factor.Aspect;
import reprise.graph.CallPath;
import reprise.model.SourceFrame;
import reprise.results.CellResult;
import reprise.results.Diagnosis;
import reprise.results.Measurements;
import reprise.results.Results;
import reprise.source.Origin;
import reprise.source.Source;

class RegressionsTest {
  private static Results timed(int cells, double... seconds) {
    List<Measurements.Run> runs =
        Arrays.stream(seconds)
            .mapToObj(
                time -> new Measurements.Run(1, 1, "host", 1, time, null, null, Map.of(), Map.of()))
            .toList();
    return Results.of(
        "c",
        IntStream.range(0, cells)
            .mapToObj(
                cell ->
                    CellResult.of(
                        CellResult.Subject.named("c" + cell, "c", 0),
                        CellResult.Attempts.NONE_FAILED,
                        Comparison.OF_NO_RUNS,
                        Diagnosis.ofEventsAlone(Comparison.OF_NO_RUNS, "tracing is off"),
                        new Measurements(1, runs, false, List.of()),
                        null))
            .toList());
  }

  private static Source sent() {
    return Source.at(
        CallPath.of("MPI_Send", List.of(new SourceFrame("main", "x.c", 90, 0)), null),
        Source.Cause.VALUE,
        new Source.Example(0, 1, "a", 2, "b"),
        List.of(),
        List.of());
  }

  private static Source allocatedIn(String function, int line) {
    return sent().with(Origin.at(List.of(new SourceFrame(function, "x.c", line, 0)), Aspect.HEAP));
  }

  private static Results with(Source source) {
    Diagnosis none = Diagnosis.ofEventsAlone(Comparison.OF_NO_RUNS, "");
    var diagnosis =
        new Diagnosis(
            none.format(),
            List.of(source),
            null,
            none.outputs(),
            none.variation(),
            List.of(),
            "the results differ",
            null,
            List.of(),
            false,
            false,
            List.of(),
            List.of(),
            List.of());
    return Results.of(
        "c",
        List.of(
            CellResult.of(
                CellResult.Subject.named("c", "c", 0),
                CellResult.Attempts.NONE_FAILED,
                Comparison.OF_NO_RUNS,
                diagnosis,
                Measurements.NONE,
                null)));
  }

  @Test
  void anotherOriginIsANewSourceUnlessItHasOnlyMovedOrWasNotKnown() {
    Results before = with(allocatedIn("set_up", 7));

    assertThat(Regressions.between(before, with(allocatedIn("refine", 30)), 0.1))
        .containsExactly("c: New source: the allocation at x.c:30 in refine, value.");
    assertThat(Regressions.between(before, with(allocatedIn("set_up", 9)), 0.1)).isEmpty();
    assertThat(Regressions.between(with(sent()), before, 0.1)).isEmpty();
  }

  @Test
  void aTimeIsSlowerOnlyBeyondTheMarginAndTheNoiseOfAllComparisons() {
    Results before = timed(1, 10, 10, 10);

    assertThat(Regressions.between(before, timed(1, 11.9, 12, 12.1), 0.1))
        .containsExactly("c0: A run took 10 s, and takes 12 s.");
    assertThat(Regressions.between(before, timed(1, 11.9, 12, 12.1), 0.25)).isEmpty();
    assertThat(Regressions.between(before, timed(1, 10, 12, 14), 0.1)).isEmpty();
    assertThat(Regressions.between(timed(100, 10, 10, 10), timed(100, 11.9, 12, 12.1), 0.1))
        .isEmpty();
    assertThat(Regressions.between(timed(2, 10, 10), before, 0.1))
        .containsExactly("c1: It is missing, so nothing could be checked.");
  }
}
