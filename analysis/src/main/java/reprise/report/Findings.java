package reprise.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import reprise.comparison.KernelResult;
import reprise.flag.Flagging;
import reprise.profile.Spread;
import reprise.results.Agreement;
import reprise.results.CellResult;
import reprise.results.Measurements;
import reprise.results.Results;
import reprise.results.Verdict;

/** The results in plain words, for the terminal and the report alike. */
public final class Findings {
  private Findings() {}

  public static String overall(Results results) {
    List<CellResult> cells = results.cells();
    long differing = count(cells, Verdict.NONDETERMINISTIC);
    long unknown = count(cells, Verdict.UNKNOWN);
    String ofAll = " of " + Numbers.counted(cells.size(), "cell");
    long changedOutputs =
        cells.stream().filter(cell -> cell.outputs() == Agreement.DIFFERS).count();
    if (differing == 0 && changedOutputs > 0) {
      return "No difference was found in MPI events, but the outputs differ"
          + (cells.size() == 1 ? "." : " in " + changedOutputs + ofAll + ".");
    }
    if (unknown == cells.size()) {
      return "It is not known whether the runs differ.";
    }
    if (differing == 0 && unknown == 0) {
      return "No two runs differ"
          + (cells.size() == 1 ? "." : " in any of the " + cells.size() + " cells.");
    }
    if (differing == 0) {
      return "No difference was found, but the verdict is unknown in " + unknown + ofAll + ".";
    }
    if (cells.size() == 1) {
      return "The runs differ.";
    }
    return "The runs differ in "
        + differing
        + ofAll
        + "."
        + (unknown == 0 ? "" : " The verdict is unknown in " + unknown + ".");
  }

  private static long count(List<CellResult> cells, Verdict verdict) {
    return cells.stream().filter(cell -> cell.verdict() == verdict).count();
  }

  public static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  /** What follows the verdict on its line. */
  public static String grounds(CellResult cell) {
    if (cell.reason() != null) {
      return cell.reason();
    }
    String runs = Numbers.counted(cell.runs(), "run");
    return cell.verdict() == Verdict.DETERMINISTIC
        ? runs + ", all alike"
        : Numbers.counted(cell.distinctExecutions(), "distinct execution") + " in " + runs;
  }

  public static List<String> details(CellResult cell) {
    List<String> sentences = new ArrayList<>();
    if (cell.expect() != null && !cell.expect().holds()) {
      List<String> sources = cell.expect().sources().stream().map(SourceWords::call).toList();
      sentences.add(
          "expect: "
              + word(cell.expect().expected())
              + " does not hold"
              + (sources.isEmpty() ? "" : ", because of " + Numbers.firstOf(sources, 10, ", "))
              + ".");
    }
    cell.claims().forEach(claim -> sentences.add(ClaimWords.of(claim)));
    if (cell.runs() < cell.plannedRuns() || cell.failedAttempts() > 0) {
      String failed =
          cell.failedAttempts() == 0
              ? ""
              : "; " + Numbers.counted(cell.failedAttempts(), "attempt") + " failed";
      sentences.add(
          cell.runs()
              + " of "
              + Numbers.counted(cell.plannedRuns(), "run")
              + " finished"
              + failed
              + ".");
    }
    if (cell.verdict() == Verdict.NONDETERMINISTIC && cell.distinctExecutions() > 1) {
      if (cell.matching() != null) {
        sentences.add(
            cell.matching() == Agreement.SAME
                ? "Every receive met the same send in all runs."
                : "Receives met different sends from run to run.");
      }
      cell.kernels().forEach(kernel -> sentences.add(whereRunsDiffer(kernel)));
    }
    if (cell.outputs() != null) {
      sentences.add(answer(cell));
    }
    if (cell.totals().unmatchedSends() > 0 && cell.verdict() != Verdict.UNKNOWN) {
      sentences.add(
          "No receive was seen for "
              + Numbers.counted(cell.totals().unmatchedSends(), "send")
              + ".");
    }
    return sentences;
  }

  /** The order of messages may vary without harm, so this is what many users want to know. */
  private static String answer(CellResult cell) {
    boolean orderVaried =
        cell.verdict() == Verdict.NONDETERMINISTIC && cell.distinctExecutions() > 1;
    if (cell.outputs() == Agreement.SAME) {
      return orderVaried
          ? "The message order varied, but the outputs are the same in all runs."
          : "The outputs are the same in all runs.";
    }
    List<String> files = cell.differingOutputs();
    String which =
        files.stream().limit(5).collect(joining(", ", ": ", files.size() > 5 ? " and more." : "."));
    if (cell.verdict() == Verdict.DETERMINISTIC) {
      return "The MPI events were alike, yet the outputs differ" + which;
    }
    return (orderVaried ? "The message order varied, and so did the outputs" : "The outputs differ")
        + which;
  }

  /** A line for each metric. */
  public static List<String> metrics(CellResult cell) {
    List<String> lines = new ArrayList<>();
    for (Measurements.Metric metric : cell.metrics()) {
      Spread values = metric.spread();
      String range =
          values == null
              ? Numbers.counted(metric.distinctValues(), "distinct value")
              : Numbers.range(values);
      lines.add(
          metric.name()
              + ": "
              + range
              + (metric.runs() < cell.runs()
                  ? " in " + metric.runs() + " of the runs"
                  : metric.distinctValues() == 1 && cell.runs() > 1 ? " in all runs" : ""));
    }
    return lines;
  }

  /** A line for each rule that flags slices. */
  public static List<String> flags(CellResult cell, boolean onlyAskedFor) {
    return cell.flagged().stream()
        .filter(
            set ->
                !set.policy().equals(Flagging.DEFAULT.describe())
                    || (!onlyAskedFor && !set.slices().isEmpty()))
        .map(
            set ->
                set.kernel()
                    + ", "
                    + set.policy()
                    + ": "
                    + (set.slices().isEmpty()
                        ? "no slice is flagged."
                        : "flagged "
                            + (set.slices().size() == 1 ? "slice " : "slices ")
                            + Numbers.stretches(set.slices())
                            + "."))
        .toList();
  }

  private static String whereRunsDiffer(KernelResult kernel) {
    List<KernelResult.SliceSummary> differing =
        kernel.slices().stream().filter(slice -> slice.max() > 0).toList();
    if (differing.isEmpty()) {
      return kernel.id()
          + " measures no distance: the difference is in something that its labels leave out.";
    }
    KernelResult.SliceSummary widest =
        Collections.max(
            differing,
            Comparator.comparingDouble(KernelResult.SliceSummary::median)
                .thenComparingDouble(KernelResult.SliceSummary::max));
    String size =
        widest.median() > 0
            ? "largest median distance "
                + Numbers.rounded(widest.median(), 1)
                + " at "
                + place(widest)
            : "most pairs at distance 0, others up to " + Numbers.rounded(widest.max(), 1);
    String trend =
        kernel.hasLevels() && kernel.pearson() != null ? "; " + correlations(kernel) : "";
    return kernel.id()
        + ": first difference at "
        + place(differing.get(0))
        + "; "
        + size
        + trend
        + ".";
  }

  /** Which of several cells differ, and from which slice on. */
  static List<String> whereAndWhen(Results results) {
    List<String> differing =
        results.cells().stream()
            .filter(cell -> cell.verdict() == Verdict.NONDETERMINISTIC)
            .map(
                cell ->
                    cell.id()
                        + cell.kernels().stream()
                            .limit(1)
                            .filter(kernel -> kernel.slices().size() > 1)
                            .flatMap(kernel -> kernel.slices().stream())
                            .filter(slice -> slice.max() > 0)
                            .findFirst()
                            .map(
                                slice ->
                                    " from "
                                        + (slice.index() < 0 ? "the first slice" : place(slice))
                                        + " on")
                            .orElse(""))
            .toList();
    return results.cells().size() == 1 || differing.isEmpty()
        ? List.of()
        : List.of(
            differing.stream()
                .limit(5)
                .collect(
                    joining(
                        ", ",
                        "They differ in ",
                        differing.size() > 5
                            ? ", and " + (differing.size() - 5) + " more."
                            : ".")));
  }

  private static String place(KernelResult.SliceSummary slice) {
    return (slice.nondeterminism() == null ? "slice " : "level ") + label(slice);
  }

  static String label(KernelResult.SliceSummary slice) {
    Double level = slice.nondeterminism();
    return level == null ? String.valueOf(slice.index()) : Numbers.level(level);
  }

  static String correlations(KernelResult kernel) {
    return "Pearson "
        + Numbers.correlation(kernel.pearson())
        + ", Spearman "
        + Numbers.correlation(kernel.spearman());
  }
}
