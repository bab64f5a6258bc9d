package reprise.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static reprise.graph.TraceScript.ANY;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reprise.files.BadInputException;
import reprise.graph.DetailedGraph;
import reprise.graph.SimulatedRun;
import reprise.graph.TraceScript;
import reprise.graph.VertexKind;
import reprise.slice.SlicedRuns;
import reprise.slice.Slicing;

class KernelTest {
  private static final List<String> KERNELS =
      List.of(
          "wl-position-1",
          "wl-position-3",
          "wl-logical_time-0",
          "wl-logical_time-2",
          "wl-event_type-2",
          "wl-process_id-1",
          "wl-logical_tick-1",
          "vh-position",
          "vh-logical_time",
          "eh-position",
          "eh-logical_time",
          "eh-logical_latency");

  @Property(seed = "5", tries = 25)
  void agreesWithANaiveImplementation(@ForAll long seed) throws IOException {
    // Runs of one seed begin alike, so that many features are shared by most but not all.
    List<SimulatedRun> runs =
        IntStream.range(0, 6)
            .mapToObj(run -> new SimulatedRun(run < 4 ? seed : seed + run, 3, 120 + 15 * run))
            .toList();
    SlicedRuns sliced = slice(runs.stream().map(run -> run.trace).toList());
    long barriers =
        runs.stream()
            .mapToLong(
                run ->
                    run.ofRank(0).stream()
                        .filter(event -> event.kind == VertexKind.BARRIER)
                        .count())
            .max()
            .orElseThrow();
    List<Integer> indices = IntStream.range(0, (int) barriers - 1).boxed().toList();
    assertThat(indices).isNotEmpty();

    for (int index : indices) {
      List<NaiveKernels> naive = runs.stream().map(run -> new NaiveKernels(run, 3, index)).toList();
      for (String kernel : KERNELS) {
        SliceDistances distances = measure(sliced, index, Kernel.parse(kernel), 1 + index % 3);
        for (int a = 0; a < runs.size(); a++) {
          for (int b = 0; b < a; b++) {
            assertThat(distances.betweenGraphs(a, b))
                .as("%s in slice %s", kernel, index)
                .isEqualTo(naive.get(a).distanceTo(naive.get(b), kernel));
          }
        }
      }
    }
  }

  private static SlicedRuns slice(List<TraceScript> traces) throws IOException {
    List<DetailedGraph> graphs = traces.stream().map(trace -> trace.timeline().details()).toList();
    return new SlicedRuns(
        graphs.stream().map(run -> run.graph().outline()).toList(), graphs::get, Slicing.BARRIERS);
  }

  private static SliceDistances measure(SlicedRuns runs, int index, Kernel kernel, int passes)
      throws IOException {
    return SliceDistances.compute(
        runs.cut(
                List.of(index),
                (graph, slice) -> LabelledSlice.of(graph, slice, kernel.label()).pack())
            .get(0)
            .ofRuns(),
        kernel,
        passes);
  }

  private static double distance(String kernel, int slice, TraceScript a, TraceScript b)
      throws IOException {
    return measure(slice(List.of(a, b)), slice, Kernel.parse(kernel), 1).betweenGraphs(0, 1);
  }

  private static TraceScript race(int first, int second) {
    TraceScript trace = new TraceScript(3).barrier();
    trace.rank(1).send(0, 0, 0, 4);
    trace.rank(2).send(0, 0, 0, 4);
    trace.rank(0).receive(ANY, first);
    trace.rank(0).receive(ANY, second);
    return trace.barrier();
  }

  @Test
  void positionSeesASwapThatLogicalTimeIsBlindTo() throws IOException {
    // Two sends and two receives each get a new label: four lost and four gained.
    assertThat(distance("wl-position-1", 0, race(1, 2), race(2, 1))).isEqualTo(Math.sqrt(8));
    assertThat(distance("wl-logical_time-5", 0, race(1, 2), race(2, 1))).isZero();
  }

  @Test
  void callstackSeesWhichFunctionWasCalledAndWallTimeWhen() throws IOException {
    TraceScript broadcast = new TraceScript(1).barrier().everywhere("MPI_Bcast").barrier();
    TraceScript reduction = new TraceScript(1).barrier().everywhere("MPI_Reduce").barrier();
    var late = new TraceScript(1);
    IntStream.range(0, 20).forEach(i -> late.everywhere("MPI_Bcast"));

    assertThat(distance("vh-callstack", 0, broadcast, reduction)).isEqualTo(Math.sqrt(2));
    // All three vertices fall into the first microsecond in one run, and the fourth in the other.
    assertThat(
            distance(
                "vh-wall_time",
                0,
                new TraceScript(1).barrier().everywhere("MPI_Bcast").barrier(),
                late.barrier().everywhere("MPI_Bcast").barrier()))
        .isEqualTo(Math.sqrt(18));
  }

  /** Rank 2 sends late, so the order of the race decides rank 0's clock from then on. */
  private static TraceScript raceThenCalm(int first, int second) {
    TraceScript trace = new TraceScript(3).barrier().message(2, 2).message(2, 2);
    trace.rank(1).send(0, 0, 0, 4);
    trace.rank(2).send(0, 0, 0, 4);
    trace.rank(0).receive(ANY, first);
    trace.rank(0).receive(ANY, second);
    return trace.barrier().message(0, 1).barrier();
  }

  @Test
  void positionDoesNotCarryARaceIntoTheNextSlice() throws IOException {
    assertThat(distance("wl-position-1", 1, raceThenCalm(1, 2), raceThenCalm(2, 1))).isZero();
    assertThat(distance("wl-logical_time-5", 1, raceThenCalm(1, 2), raceThenCalm(2, 1)))
        .isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "wl-position",
        "vh-position-1",
        "wl-logical_latency-1",
        "wl-position-99",
        "sp-position",
        ""
      })
  void refusesIdsThatNameNoKernel(String id) {
    assertThatThrownBy(() -> Kernel.parse(id))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("'" + id + "'");
  }
}
