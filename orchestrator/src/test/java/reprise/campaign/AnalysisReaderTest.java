package reprise.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reprise.comparison.Analysis;
import reprise.files.Folders;
import reprise.flag.Flagging;
import reprise.slice.Selection;
import reprise.slice.Slicing;

class AnalysisReaderTest {
  private static final Path SAMPLES = Path.of("../../shared/samples/anacin-x");

  @TempDir Path folder;

  private static Analysis read(String key, String... values) throws IOException {
    return AnalysisReader.ofOptions(Map.of(key, List.of(values)), name -> "--" + name);
  }

  private String file(String json) throws IOException {
    return Files.writeString(folder.resolve("policy.json"), json).toString();
  }

  @Test
  void readsOurOwnRules() throws IOException {
    assertThat(
            read("slicing", "{policy: Before-Barriers, wall: 0.1s, ranks: [0-3, 8], endpoints: no}")
                .slicing())
        .isEqualTo(
            new Slicing(
                Slicing.Policy.BEFORE_BARRIERS,
                Slicing.Clock.WALL,
                100_000_000,
                0,
                new Selection(List.of(new Selection.Range(0, 3), new Selection.Range(8, 8))),
                false));
    assertThat(read("flags", "largest", "{policy: random, count: 3, seed: 7}").flags())
        .extracting(Flagging::describe)
        .containsExactly("largest", "random 3, seed 7");
    assertThat(read("slices", "-1-2,5").slices()).hasToString("-1 to 2, 5");
  }

  @Test
  void aPolicyFileMeansWhatOurRuleDoesHoweverItIsSaved() throws IOException {
    assertThat(
            read(
                "slicing",
                file(
                    "\uFEFF{\r\n"
                        + "\t\"policy\":\"fixed_len_overlapping\",\r\n"
                        + "\t\"clock\": \"wall\", \"slice_len\": 1e-3, \"slice_overlap\": 0.0005,"
                        + " \"ranks\": \"all\", \"include_endpoints\": true}")))
        .isEqualTo(read("slicing", "{policy: windows, wall: 1ms, overlap: 500us}"));
    assertThat(
            read(
                    "kernels",
                    file(
                        "{\"kernels\": [{\"name\": \"wlst\", \"params\": {\"n_iters\": 5,"
                            + " \"label\": \"event_type\"}}, {\"name\": \"eh\", \"params\":"
                            + " {\"label\": \"logical_latency\"}}]}"))
                .kernels())
        .containsExactly("wl-event_type-5", "eh-logical_latency");
    assertThat(
            read(
                "flags",
                file(
                    "{\"policies\": [{\"name\": \"ruptures_binary_segmentation\", \"params\":"
                        + " {\"model\": \"l2\", \"n_change_points\": 2, \"penalty\": false,"
                        + " \"epsilon\": true}}]}")))
        .isEqualTo(read("flags", "{policy: binary_segmentation, count: 2, stop: residual}"));
  }

  @ParameterizedTest
  @CsvSource({
    "slicing_policies, slicing",
    "graph_kernel_policies, kernels",
    "anomaly_detection_policies, flags"
  })
  void everyFileThatAnacinShipsIsAccepted(String kind, String key) throws IOException {
    Assumptions.assumeTrue(
        Files.isDirectory(SAMPLES), "ANACIN-X's policy files are not in " + SAMPLES);

    assertThat(Folders.names(SAMPLES.resolve(kind)))
        .isNotEmpty()
        .allSatisfy(
            name ->
                assertThat(read(key, SAMPLES.resolve(kind).resolve(name).toString()))
                    .isNotEqualTo(Analysis.DEFAULT));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          slicing | barrier                                     | did you mean 'barriers'?
          slicing | windows                                     | needs one length
          slicing | {policy: windows, logical: 5, overlap: 5}   | longer than its overlap
          slicing | {policy: windows, wall: 0.1}                | could be seconds, minutes or hours
          slicing | {policy: barriers, logical: 5}              | unknown key 'logical' in the policy barriers
          slicing | absent.json                                 | there is no policy file
          flags   | {threshold: 5}                              | needs a 'policy'
          runs    | 0-4                                         | not a number from 1
          runs    | 5-2                                         | a rising range
          """)
  void refusesWithTheCause(String key, String value, String cause) {
    assertThatThrownBy(() -> read(key, value))
        .hasMessageStartingWith("--" + key + ": ")
        .hasMessageContaining(cause);
  }

  @Test
  void aMistakeInAPolicyFileNamesItsLine() {
    assertThatThrownBy(() -> read("flags", file("{\"policies\": [\n{\"name\": \"naive_min\"}]}")))
        .hasMessageEndingWith(
            "policy.json:2: name: 'naive_min' is not known; did you mean 'naive_max'?");
    assertThatThrownBy(() -> read("kernels", file("{\"policies\": []}")))
        .hasMessageContaining("not the right kind of policy file");
  }
}
