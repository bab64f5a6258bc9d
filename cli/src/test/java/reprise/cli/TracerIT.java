package reprise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reprise.graph.EventGraph;
import reprise.graph.GraphBuilder;
import reprise.graph.RunGraph;
import reprise.graph.VertexKind;
import reprise.trace.CallSite;
import reprise.trace.Operation;
import reprise.trace.TraceFile;

/** The tracer under both MPI libraries, held against what the messages really carried. */
class TracerIT extends WorkspaceTest {
  private static final List<String> TRACED =
      List.of(
          "modes",
          "completions",
          "persistent",
          "probes",
          "cancels",
          "communicators",
          "collectives",
          "volume");
  private static final int RANKS = 3;

  private void run(String mpi, List<String> scenarios, int runs) throws Exception {
    Prerequisites.programs("mpicc" + mpi, "mpirun" + mpi);
    workspace.compile("mpicc" + mpi, "calls.c");
    workspace.write(
        "c.yaml",
        "experiments: [{name: t, command: [./calls, '${s}'], processes: 3, runs: %s, timeout: 2m, parameters: {s: %s}, mpicc: mpicc%s, launcher: mpirun%s}]"
            .formatted(runs, scenarios, mpi, mpi));
    workspace.reprise(0, "run", "c.yaml", "-o", "out");
  }

  private Path runFolder(String scenario) {
    return workspace.root.resolve("out/cells/t-p3-s_" + scenario + "/run-001");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".mpich"})
  void everyReceiveIsLinkedToTheSendWhosePayloadItGot(String mpi) throws Exception {
    run(mpi, TRACED, 1);

    for (String scenario : TRACED) {
      RunGraph run = GraphBuilder.build(runFolder(scenario).resolve("trace.bin"));
      assertThat(run.execution().gaps()).as(scenario).isEmpty();
      assertThat(run.execution().counts().unmatchedSends()).as(scenario).isZero();
      assertThat(run.execution().counts().sends() == 0)
          .as(scenario)
          .isEqualTo(scenario.equals("collectives"));
      for (int rank = 0; rank < RANKS; rank++) {
        assertThat(stampsReceived(run.graph(), rank))
            .as("%s, rank %s", scenario, rank)
            .isEqualTo(Files.readAllLines(runFolder(scenario).resolve("work/truth-" + rank)));
      }
    }
    assertCollectivesHaveRootAndBytes();
    assertEventsHaveTimesAndCallers();
  }

  private static List<String> stampsReceived(EventGraph graph, int rank) {
    int[] stampOfVertex = new int[graph.vertices()];
    int[] sent = new int[RANKS];
    IntStream.range(0, graph.vertices())
        .filter(vertex -> graph.kind(vertex) == VertexKind.SEND)
        .forEach(
            vertex ->
                stampOfVertex[vertex] =
                    graph.rankOf(vertex) * 1_000_000 + sent[graph.rankOf(vertex)]++);
    return IntStream.range(graph.firstVertex(rank), graph.endVertex(rank))
        .filter(vertex -> graph.kind(vertex) == VertexKind.RECEIVE)
        .mapToObj(vertex -> "" + stampOfVertex[graph.source(graph.firstLinkTo(vertex))])
        .toList();
  }

  private void assertCollectivesHaveRootAndBytes() throws IOException {
    try (TraceFile trace = TraceFile.open(runFolder("collectives").resolve("trace.bin"))) {
      for (int rank = 0; rank < RANKS; rank++) {
        var seen = new StringJoiner(", ");
        trace.read(
            rank,
            at -> {
              if (at.operation() == Operation.COLLECTIVE) {
                seen.add(
                    at.site().function().substring(4)
                        + (at.peer() < 0 ? "" : "@" + at.peer())
                        + " "
                        + at.bytes());
              }
            });
        assertThat(seen)
            .hasToString(
                "Bcast@1 12, Gather@1 4, Gatherv@1 4, Scatter@1 4, Scatterv@1 4, Allgather 4,"
                    + " Allgatherv 4, Alltoall 12, Alltoallv 12, Alltoallw 12, Reduce@2 8,"
                    + " Allreduce 8, Reduce_scatter 12, Reduce_scatter_block 12, Scan 4, Exscan 4,"
                    + " Ibarrier 0, Neighbor_alltoall 8");
      }
    }
  }

  private void assertEventsHaveTimesAndCallers() throws Exception {
    List<Long> times = new ArrayList<>();
    List<CallSite.Frame> callers = new ArrayList<>();
    try (TraceFile trace = TraceFile.open(runFolder("modes").resolve("trace.bin"))) {
      trace.read(
          0,
          at -> {
            if (at.operation() == Operation.SEND) {
              times.addAll(List.of(at.start(), at.end()));
            }
            if (at.site().function().equals("MPI_Ssend")) {
              assertThat(List.of(at.peer(), at.tag(), (int) at.bytes())).containsExactly(1, 1, 4);
              callers.addAll(at.site().frames());
            }
          });
    }
    assertThat(times).hasSize(20).isSorted().allMatch(time -> time > 0);
    String place =
        workspace.shell(
            "addr2line -e \"$1\" $2",
            callers.get(0).module(),
            Long.toHexString(callers.get(0).address() - 1));
    int line = Integer.parseInt(place.replaceAll("(?s).*:([0-9]+).*", "$1"));
    assertThat(Files.readAllLines(Workspace.RESOURCES.resolve("calls.c")).get(line - 1))
        .contains("MPI_Ssend(");
  }

  @Test
  void whatTheTracerCannotSeeMakesTheVerdictUnknown() throws Exception {
    run("", List.of("window", "intercommunicator", "threads"), 2);

    JsonNode cells = workspace.json("out/results.json").get("cells");
    assertThat(cells).extracting(cell -> cell.get("verdict").asText()).containsOnly("unknown");
    assertThat(cells.get(0).get("reason").asText()).contains("one-sided", "MPI_Win_allocate");
    assertThat(cells.get(1).get("reason").asText()).contains("intercommunicators");
    assertThat(cells.get(2).get("reason").asText()).contains("several threads");
  }

  @Test
  void fortranCallsThatBypassTheTracerAreNoticed() throws Exception {
    Prerequisites.programs("mpif90.openmpi", "gfortran");
    workspace.compile("mpif90.openmpi", "mixed.f90");
    workspace.write(
        "c.yaml",
        "experiments: [{command: ./mixed, processes: 1, runs: 2, mpicc: mpicc.openmpi, launcher:"
            + " mpirun.openmpi}]");

    assertThat(workspace.reprise(0, "run", "c.yaml").out())
        .contains("unknown, Fortran", "mpi_sendrecv_");
  }

  @Test
  void aPreloadOfTheUsersIsKeptAndTheLauncherGetsNone() throws Exception {
    var study =
        new Study(
            workspace,
            1,
            "env: {LD_PRELOAD: libm.so.6}",
            "launcher: [bash, -c, 'echo \"launcher [$LD_PRELOAD]\"; exec mpirun --oversubscribe"
                + " \"$@\"', wrapper, -n, '${processes}']");

    study.run(
        0, "--set", "command=[bash, -c, 'echo \"rank [$LD_PRELOAD]\"; exec \"$0\" 1', ./steered]");

    assertThat(study.runFile(1, "stdout.log"))
        .content()
        .contains("launcher []")
        .containsPattern("rank \\[.*libreprise-trace.so:libm.so.6]");
  }
}
