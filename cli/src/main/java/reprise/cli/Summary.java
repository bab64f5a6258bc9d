package reprise.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import reprise.report.ClaimWords;
import reprise.report.Findings;
import reprise.report.Numbers;
import reprise.report.SourceWords;
import reprise.results.CellResult;
import reprise.results.Failure;
import reprise.results.Results;
import reprise.results.Verdict;
import reprise.source.Source;
import reprise.store.ResultsDirectory;
import reprise.store.ShownReport;

/** The findings, as the terminal shows them. */
final class Summary {
  private static final int MOST_CELLS = 30;

  private static final int MOST_METRICS = 6;
  private static final int MOST_SOURCES = 5;

  private Summary() {}

  /** Returns the exit code that the results call for. */
  static int print(ResultsDirectory directory) throws IOException {
    var report = new ShownReport(directory);
    Results results = report.results();
    Terminal.eraseBar();
    Terminal.OUT.println(results.name() + ": " + Findings.overall(results));
    ClaimWords.about(results).forEach(Terminal.OUT::println);
    Terminal.OUT.println();
    List<CellResult> cells =
        results.cells().size() <= MOST_CELLS
            ? results.cells()
            : results.cells().stream()
                .sorted(Comparator.comparingInt(CellResult::urgency))
                .limit(MOST_CELLS)
                .toList();
    for (CellResult cell : cells) {
      Terminal.OUT.println(
          cell.id() + ": " + coloured(cell.verdict()) + ", " + Findings.grounds(cell));
      Stream.of(
              Findings.details(cell).stream(),
              sources(cell),
              Findings.flags(cell, true).stream(),
              Findings.metrics(cell).stream().limit(MOST_METRICS),
              cell.notes().stream())
          .flatMap(lines -> lines)
          .forEach(sentence -> Terminal.OUT.println("  " + sentence));
    }
    if (cells.size() < results.cells().size()) {
      Terminal.OUT.println(
          "... and " + Numbers.counted(results.cells().size() - cells.size(), "more cell"));
    }
    Terminal.OUT.println("\nReport: " + Terminal.shown(report.page()));

    Set<String> causes = new HashSet<>();
    for (CellResult cell : cells) {
      for (Failure failure :
          cell.runs() < cell.plannedRuns() ? cell.failures() : List.<Failure>of()) {
        if (causes.add(cell.experiment() + failure.cause())) {
          Terminal.say("\n" + describe(directory, cell.id(), failure));
        }
      }
    }
    return ExitCode.of(results);
  }

  /** picocli uses colour only on a terminal, and not under NO_COLOR. */
  private static String coloured(Verdict verdict) {
    String style =
        switch (verdict) {
          case DETERMINISTIC -> "bold,blue";
          case NONDETERMINISTIC -> "bold,yellow";
          case UNKNOWN -> "bold";
        };
    return CommandLine.Help.Ansi.AUTO.string("@|" + style + " " + Findings.word(verdict) + "|@");
  }

  private static Stream<String> sources(CellResult cell) {
    List<String> lines = new ArrayList<>();
    for (Source source : cell.sources().stream().limit(MOST_SOURCES).toList()) {
      lines.add(
          "Source (" + Findings.word(source.cause()) + "): " + SourceWords.headline(source) + ".");
      SourceWords.details(source).forEach(line -> lines.add("  " + line));
    }
    if (cell.sources().size() > MOST_SOURCES) {
      lines.add("... and " + Numbers.counted(cell.sources().size() - MOST_SOURCES, "more source"));
    }
    return lines.stream();
  }

  static String describe(ResultsDirectory directory, String cell, Failure failure) {
    return cell
        + " run "
        + failure.run()
        + " "
        + failure.cause()
        + ".\n"
        + failure.logTail().indent(4)
        + String.join("\n", failure.positions()).indent(2)
        + "  Log: "
        + Terminal.shown(directory.resolve(failure.log()));
  }
}
