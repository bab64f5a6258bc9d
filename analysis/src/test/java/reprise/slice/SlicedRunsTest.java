package reprise.slice;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reprise.graph.DetailedGraph;
import reprise.graph.TraceScript;

class SlicedRunsTest {
  /** The slices that are worth showing, each with the vertices of each run. */
  private record Sliced(Map<Integer, List<int[]>> slices, List<String> notes) {
    Set<Integer> indices() {
      return slices.keySet();
    }
  }

  private static Sliced slice(Slicing slicing, TraceScript... traces) throws IOException {
    List<DetailedGraph> graphs =
        Arrays.stream(traces).map(trace -> trace.timeline().details()).toList();
    var runs =
        new SlicedRuns(
            graphs.stream().map(run -> run.graph().outline()).toList(), graphs::get, slicing);
    Map<Integer, List<int[]>> slices = new TreeMap<>();
    runs
        .cut(runs.layout().candidates().boxed().toList(), (graph, slice) -> slice.graphVertices())
        .stream()
        .filter(SlicedRuns.Cut::isWorthShowing)
        .forEach(cut -> slices.put(cut.index(), cut.ofRuns()));
    return new Sliced(slices, runs.layout().notes());
  }

  private static int[] vertices(Sliced runs, int run, int index) {
    return runs.slices().get(index).get(run);
  }

  @Test
  void aSliceHoldsBothBarriersAndTheFarEndsOfItsMessages() throws IOException {
    TraceScript trace = new TraceScript(2).barrier();
    trace.rank(0).send(0, 1, 0, 4);
    trace.barrier().rank(1).receive(0, 0);
    Sliced runs = slice(Slicing.BARRIERS, trace.barrier());

    // Rank 0: init, barrier, send (2), barrier, barrier, finalize. Rank 1's receive is 9.
    assertThat(runs.indices()).containsExactly(0, 1);
    assertThat(vertices(runs, 0, 0)).containsExactly(1, 2, 3, 7, 8, 9);
    assertThat(vertices(runs, 0, 1)).containsExactly(3, 4, 8, 9, 10, 2);
  }

  @Test
  void prologueAndEpilogueAppearOnlyWithAMessageOrADifference() throws IOException {
    Supplier<TraceScript> plain =
        () -> new TraceScript(2).everywhere("MPI_Bcast").barrier().barrier();

    assertThat(slice(Slicing.AUTO, plain.get(), plain.get()).indices()).containsExactly(0);
    assertThat(slice(Slicing.AUTO, new TraceScript(2).message(0, 1).barrier().barrier()).indices())
        .containsExactly(-1, 0);
    assertThat(slice(Slicing.AUTO, plain.get(), plain.get().everywhere("MPI_Bcast")).indices())
        .containsExactly(0, 1);
  }

  @Test
  void withTooFewBarriersSynchronisingCollectivesCut() throws IOException {
    Supplier<TraceScript> trace =
        () ->
            new TraceScript(2)
                .barrier()
                .everywhere("MPI_Bcast")
                .everywhere("MPI_Allreduce")
                .everywhere("MPI_Ibarrier")
                .everywhere("MPI_Alltoall");

    assertThat(slice(Slicing.AUTO, trace.get()).indices()).containsExactly(0, 1);
    assertThat(slice(Slicing.AUTO, trace.get()).notes())
        .containsExactly("Runs are cut at world-wide synchronising collectives.");
    assertThat(slice(Slicing.BARRIERS, trace.get()).indices()).isEmpty();
  }

  @Test
  void aBarrierOfSomeRanksCutsNothing() throws IOException {
    var trace = new TraceScript(2);
    IntStream.range(0, 6).forEach(i -> trace.rank(i % 2).collective("MPI_Barrier", 1, 0));
    Sliced runs = slice(Slicing.AUTO, trace);

    assertThat(runs.indices()).containsExactly(0);
    assertThat(vertices(runs, 0, 0)).hasSize(10);
  }

  @Test
  void onlyTheDefaultMergesManySlices() throws IOException {
    Supplier<TraceScript> trace =
        () -> {
          var barriers = new TraceScript(1);
          IntStream.rangeClosed(0, 500).forEach(i -> barriers.barrier());
          return barriers;
        };
    Sliced merged = slice(Slicing.AUTO, trace.get());

    assertThat(merged.indices()).hasSize(167);
    assertThat(vertices(merged, 0, 0)).containsExactly(1, 2, 3, 4);
    assertThat(vertices(merged, 0, 166)).containsExactly(499, 500, 501);
    assertThat(slice(Slicing.BARRIERS, trace.get()).indices()).hasSize(500);
  }

  @Test
  void aRunWithFewerSlicesIsEmptyThere() throws IOException {
    Sliced runs =
        slice(
            Slicing.AUTO,
            new TraceScript(1).barrier().barrier(),
            new TraceScript(1).barrier().barrier().barrier());

    assertThat(runs.indices()).containsExactly(0, 1);
    assertThat(vertices(runs, 0, 1)).isEmpty();
    assertThat(runs.notes()).singleElement().asString().contains("compared as empty");
  }

  /**
   * Rank 0 is init, barrier, four sends, barrier and finalize (0 to 7); rank 1 receives them (8 to
   * 15).
   */
  private static Sliced fourMessages(
      Slicing.Policy policy,
      Slicing.Clock clock,
      long length,
      long overlap,
      Selection ranks,
      boolean endpoints)
      throws IOException {
    TraceScript trace = new TraceScript(2).barrier();
    IntStream.range(0, 4).forEach(i -> trace.message(0, 1));
    return slice(new Slicing(policy, clock, length, overlap, ranks, endpoints), trace.barrier());
  }

  @Test
  void aFixedLengthEndsAtEachBarrierByAnyClock() throws IOException {
    Slicing.Policy policy = Slicing.Policy.BEFORE_BARRIERS;

    assertThat(
            vertices(
                fourMessages(policy, Slicing.Clock.VERTICES, 2, 0, Selection.ALL, false), 0, 0))
        .containsExactly(4, 5, 6, 12, 13, 14);
    // Rank 1's clock jumps from 1 at its first barrier to 3 at its first receive.
    assertThat(
            vertices(fourMessages(policy, Slicing.Clock.LOGICAL, 5, 0, Selection.ALL, false), 0, 0))
        .containsExactly(1, 2, 3, 4, 5, 6, 10, 11, 12, 13, 14);
    // A call comes every 300 ns, and a receive is two calls.
    assertThat(
            vertices(fourMessages(policy, Slicing.Clock.WALL, 600, 0, Selection.ALL, false), 0, 0))
        .containsExactly(4, 5, 6, 13, 14);
  }

  @Test
  void windowsOverlapAndCoverTheRun() throws IOException {
    Sliced runs =
        fourMessages(Slicing.Policy.WINDOWS, Slicing.Clock.LOGICAL, 4, 2, Selection.ALL, false);

    assertThat(runs.indices()).containsExactly(0, 1, 2, 3);
    assertThat(vertices(runs, 0, 1)).containsExactly(2, 3, 4, 5, 10, 11, 12);
    assertThat(vertices(runs, 0, 3)).containsExactly(6, 7, 13, 14, 15);
  }

  @Test
  void aSubsetOfRanksComesWithOrWithoutItsMessagesOtherEnds() throws IOException {
    var second = new Selection(List.of(new Selection.Range(1, 1)));

    assertThat(
            vertices(
                fourMessages(Slicing.Policy.BARRIERS, Slicing.Clock.LOGICAL, 0, 0, second, false),
                0,
                0))
        .containsExactly(9, 10, 11, 12, 13, 14);
    assertThat(
            vertices(
                fourMessages(Slicing.Policy.BARRIERS, Slicing.Clock.LOGICAL, 0, 0, second, true),
                0,
                0))
        .endsWith(14, 2, 3, 4, 5);
  }
}
