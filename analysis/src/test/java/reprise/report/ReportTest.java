package reprise.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reprise.comparison.Comparison;
import reprise.comparison.KernelResult;
import reprise.graph.Execution;
import reprise.results.CellResult;
import reprise.results.Failure;
import reprise.results.Measurements;
import reprise.results.Results;
import reprise.storage.Bundled;

class ReportTest {
  private static final String MARKUP = "<script>alert(1)</script>";

  @TempDir Path folder;

  private void write(Map<String, String> parameters) throws IOException {
    var slices =
        List.of(
            new KernelResult.SliceSummary(0, 0.0, 0, 0, 0, 0, 0, List.of(3L)),
            new KernelResult.SliceSummary(1, 0.5, 1, 1.5, 2.5, 3, 4, List.of(1L, 0L, 2L)));
    var comparison =
        new Comparison(
            1,
            3,
            3,
            true,
            3,
            Execution.Counts.NONE,
            List.of(),
            List.of(),
            null,
            List.of(new KernelResult("wl-position-1", 0.851, null, slices)));
    var attempts =
        new CellResult.Attempts(
            1,
            1,
            List.of(new Failure(4, "exited with code 1", List.of(MARKUP), "log", MARKUP)),
            List.of());
    CellResult cell =
        CellResult.of(
            new CellResult.Subject("race-p8", MARKUP, parameters, 4, null),
            attempts,
            comparison,
            Measurements.NONE,
            null);
    Report.write(
        new Results(1, MARKUP, List.of(cell)),
        Bundled.text("templates/" + Report.TEMPLATE),
        folder);
  }

  @Test
  void usersTextStaysText() throws IOException {
    write(Map.of("mode", MARKUP));

    assertThat(folder.resolve(Report.PAGE))
        .content()
        .contains("&lt;script&gt;")
        .doesNotContain("<script");
  }

  @Test
  void theFigureHasItsAxesAndCorrelationsInAnyLocale() throws IOException {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      write(Map.of());
    } finally {
      Locale.setDefault(before);
    }

    assertThat(folder.resolve("figures/race-p8.wl-position-1.svg"))
        .content()
        .contains(
            "Pearson 0.85, Spearman undefined", "Level of non-determinism", ">0.5<", "<polygon");
    assertThat(folder.resolve(Report.PAGE))
        .content()
        .contains("largest median distance 2.5 at level 0.5");
  }

  @Test
  void parametersAreNumbersOnlyWhereThatKeepsThemAsTyped() throws IOException {
    Map<String, String> typed =
        Map.of(
            "a",
            "16",
            "b",
            "0.5",
            "c",
            "1.10",
            "d",
            "010",
            "e",
            "no",
            "f",
            "true",
            "g",
            "123456789012345678901");
    write(typed);

    assertThat(folder.resolve(Results.FILE))
        .content()
        .contains(
            "\"a\" : 16",
            "\"b\" : 0.5",
            "\"c\" : \"1.10\"",
            "\"d\" : \"010\"",
            "\"f\" : true",
            "\"spearman\" : null");
    assertThat(Results.read(folder).cells().get(0).parameters()).isEqualTo(typed);
  }
}
