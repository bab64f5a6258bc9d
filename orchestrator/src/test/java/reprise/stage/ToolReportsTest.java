package reprise.stage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reprise.campaign.Tool;
import reprise.files.Publication;

class ToolReportsTest {
  private static final Path SAMPLES = Path.of("../../shared/samples/caliper");

  @TempDir Path run;
  private final List<String> notes = new ArrayList<>();

  private Map<String, String> read(Tool.Kind kind, String file, String content) throws IOException {
    Publication.text(run.resolve("tools").resolve(file), content);
    return ToolReports.read(List.of(new Tool(kind, List.of())), run, notes::add);
  }

  @Test
  void sumsCalipersRowsOverRanks() throws IOException {
    String rows =
        "[{\"path\":\"a/b\",\"mpi.rank\":0,\"Node"
            + " order\":4,\"time\":0.25},{\"path\":\"a/b\",\"mpi.rank\":1,\"time\":0.5},{\"time\":1}]";

    assertThat(read(Tool.Kind.CALIPER, Tool.CALIPER_FILE, rows))
        .isEqualTo(Map.of("caliper:a/b:time", "0.75", "caliper:(outside):time", "1"));
    assertThat(notes).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "region-profile.json, caliper:gather/MPI_Send:time, 0.000165",
    "mpireport.json, caliper:gather/MPI_Recv:sum#count, 15"
  })
  void readsWhatCaliperReallyWrote(String sample, String metric, BigDecimal value)
      throws IOException {
    Assumptions.assumeTrue(
        Files.isDirectory(SAMPLES), "Caliper's sample output is not in " + SAMPLES);

    assertThat(
            new BigDecimal(
                read(
                        Tool.Kind.CALIPER,
                        Tool.CALIPER_FILE,
                        Files.readString(SAMPLES.resolve(sample)))
                    .get(metric)))
        .isEqualByComparingTo(value);
  }

  @Test
  void explainsAnEmptyReportAStackMismatchAndNoReport() throws IOException {
    read(Tool.Kind.CALIPER, "other", "");
    Files.writeString(
        run.resolve("stderr.log"), "== CALIPER: Region stack mismatch: Trying to end \"a\"\n");
    read(Tool.Kind.CALIPER, Tool.CALIPER_FILE, "[\n]\n");

    assertThat(notes)
        .satisfiesExactly(
            note -> assertThat(note).contains("wrote no report"),
            note -> assertThat(note).contains("stack mismatch"),
            note -> assertThat(note).contains("is empty"));
  }

  @Test
  void sumsPerfsCountersAndNamesThoseThatItLacks() throws IOException {
    read(
        Tool.Kind.PERF,
        "perf-0.csv",
        "# started on Thu\n\n1,25;msec;task-clock;1729910;100,00;0,692;CPUs utilized\n");

    assertThat(
            read(
                Tool.Kind.PERF,
                "perf-1.csv",
                "2.50;msec;task-clock;1;100.00;;\n<not supported>;;cycles;0;100.00;;\n"))
        .isEqualTo(Map.of("perf:task-clock", "3.75"));
    assertThat(notes)
        .containsExactly("perf could not count cycles on this machine: <not supported>.");
  }
}
