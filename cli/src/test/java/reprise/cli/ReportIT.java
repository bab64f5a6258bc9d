package reprise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The report of real runs in a real browser. */
class ReportIT extends WorkspaceTest {
  @Test
  void thePageWorksAloneWithNoErrorAndNoRequest() throws Exception {
    Prerequisites.mpi();

    workspace.compile("mpicc", "planted.c");
    workspace.write(
        "c.yaml",
        """
        name: <img src=http://127.0.0.1:9/x onerror=alert(1)>
        runs: 3
        experiments:
          - {name: racy, command: './planted two_races ${run}', processes: 3}
          - {name: calm, command: ./planted two_races 1, processes: 3, runs: 2, tracing: [off, events]}
          - {name: broken, command: [sh, -c, 'echo "<b>diverged</b>" >&2; exit 7'], tracing: off, runs: 1}
        analysis: {flags: largest}
        """);
    workspace.reprise(1, "run", "c.yaml", "-o", "out");
    Path page =
        Files.copy(
            workspace.root.resolve("out/report.html"), workspace.root.resolve("copied.html"));

    try (var browser = new Browser(workspace)) {
      browser.open(page);
      String atFirst = browser.text();
      browser.click("//label[.='scatter']");
      browser.click("//summary[starts-with(., 'Tracing overhead')]");
      browser.click("//a[.='broken-p1']");

      assertThat(atFirst)
          .startsWith("<img src=")
          .containsSubsequence(
              "The runs differ in 1 of 4 cells",
              "in two_races (planted.c:",
              "// two_races: wildcard",
              "racy-p3.first-difference.svg",
              "95% confidence interval",
              "racy-p3.runs.svg",
              "racy-p3.call-paths.svg",
              "racy-p3.messages.svg",
              "2 equal runs show",
              "exited with code 7",
              "<b>diverged</b>",
              "Provenance",
              "Open MPI")
          .doesNotContain(".scatter.svg");
      assertThat(browser.text()).contains("racy-p3.wl-position-1.scatter.svg", "Untraced");
      assertThat(browser.consoleMessages()).isEmpty();
      assertThat(browser.requests()).containsExactly(page.toUri().toString());
    }
  }
}
