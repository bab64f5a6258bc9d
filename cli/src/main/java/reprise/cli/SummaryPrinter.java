package reprise.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine;
import reprise.directory.ResultsDirectory;
import reprise.directory.ShownReport;
import reprise.report.Report;
import reprise.report.Summary;
import reprise.results.Results;
import reprise.results.Standing;

/** Prints a campaign's findings. */
final class SummaryPrinter {
  private SummaryPrinter() {}

  /** Takes the folder of a report, which need not be the shown one, and returns its exit code. */
  static int print(ResultsDirectory directory, Path report) throws IOException {
    Results results = Results.read(report);
    Terminal.eraseBar();
    summaryOf(results, directory).onOneScreen().forEach(Terminal.OUT::println);
    var shown = new ShownReport(directory);
    Terminal.OUT.println(
        "Report: " + Terminal.shown(shown.is(report) ? shown.page() : report.resolve(Report.PAGE)));
    return ExitCode.of(results);
  }

  static Summary summaryOf(Results results, ResultsDirectory directory) {
    return new Summary(
        results, Terminal.shown(directory.root()), hasValgrind(), SummaryPrinter::coloured);
  }

  private static boolean hasValgrind() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(":", -1))
        .anyMatch(folder -> new File(folder, "valgrind").canExecute());
  }

  /** picocli allows colour only on a terminal, and not under NO_COLOR. */
  private static String coloured(Standing standing, String text) {
    String code =
        switch (standing) {
          case FAILS, BREAKS_EXPECTATION -> "1;31";
          case RESULTS_DIFFER, RUNS_DIFFER -> "1;33";
          case UNKNOWN -> "1";
          case SAME -> "1;34";
        };
    return CommandLine.Help.Ansi.AUTO.enabled()
        ? "\u001b[" + code + "m" + text + "\u001b[0m"
        : text;
  }
}
