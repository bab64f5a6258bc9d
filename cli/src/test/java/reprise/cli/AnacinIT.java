package reprise.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What users of ANACIN-X bring along. */
class AnacinIT extends WarmWorkspaceTest {
  private static final Path SAMPLES = Workspace.PROJECT.resolveSibling("shared/samples/anacin-x");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          message_race | 0.7712 | 0.7732 | 0 0 0 0 13.856 18.221 22.450 27.641 27.568 31.464 42.568
          amg2013      | 0.9300 | 0.9905 | 0 0 128.491 158.506 200.766 222.081 247.913 258.554 274.235 281.283 290.250
          """)
  void itsPicklesGiveThePublishedNumbers(
      String pattern, double pearson, double spearman, String medians) throws Exception {
    Prerequisites.skipUnless(
        Files.isDirectory(SAMPLES), "ANACIN-X's samples are not in " + SAMPLES);

    workspace.reprise(
        0,
        "analyze",
        SAMPLES
            + "/samp_"
            + pattern
            + "_kdts_procs_16_iters_10_msgsize_1_nodes_1_runs_100_ndp_full.pkl",
        "-o",
        "out",
        "--flag",
        SAMPLES + "/anomaly_detection_policies/test_all.json");

    JsonNode kernel = workspace.json("out/results.json").at("/cells/0/kernels/0");
    assertThat(kernel.get("pearson").asDouble()).isCloseTo(pearson, within(5e-5));
    assertThat(kernel.get("spearman").asDouble()).isCloseTo(spearman, within(5e-5));
    assertThat(kernel.findValues("median").stream().mapToDouble(JsonNode::asDouble).toArray())
        .containsExactly(
            Arrays.stream(medians.split(" ")).mapToDouble(Double::parseDouble).toArray(),
            within(5e-4));
  }

  @Test
  @TakesLong
  void itsSwitchesRunAPatternWhoseGraphsLoadInIgraphAndGiveTheSameDistances() throws Exception {
    Prerequisites.mpi();
    Prerequisites.require(
        Files.isDirectory(Path.of("/usr/lib/python3/dist-packages/igraph")),
        "python3-igraph is not installed");
    String kernels = "wl-callstack-1,wl-logical_time-2";

    workspace.reprise(
        0,
        ("run -c 2 2 1 -i 3 -s 1 -n 1 -v -r 2 -sc unscheduled -cp unstructured_mesh -nd 0 0.5 1 -nt"
                + " 0.25 -t 5 -q none -ct libunwind -o out --set kernels=["
                + kernels
                + "]")
            .split(" "));
    workspace.reprise(0, "export", "out", "graphml");
    workspace.reprise(
        0, "analyze", "out/graphml/unstructured_mesh-p4", "-o", "again", "--kernel", kernels);

    assertThat(workspace.reprise(0, "plan", "out/campaign.yaml", "-o", "out").out())
        .contains("No run to trace");
    assertThat(
            workspace.shell(
                "/usr/bin/python3 -c \"$1\"",
                """
                import igraph
                graph = igraph.Graph.Read_GraphML('out/graphml/unstructured_mesh-p4/run002/event_graph.graphml')
                print(graph.is_dag(), sorted(graph.vs.attributes()), sorted(set(graph.vs['event_type'])))
                """))
        .contains(
            "True ['callstack', 'event_type', 'id', 'logical_time', 'mpi_function', 'process_id',"
                + " 'wall_time']",
            "['alltoall', 'barrier', 'finalize', 'init', 'recv', 'send']");
    assertThat(workspace.reprise(0, "export", "again", "distances").out())
        .hasLineCount(7)
        .isEqualTo(workspace.reprise(0, "export", "out", "distances").out());
    assertThat(workspace.reprise(2, "run", "-cp", "amg2013", "-nd", "0", "0.1", "2").err())
        .startsWith("-nd: to: '2' must be from 0 to 1");
  }
}
