package reprise.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import reprise.comparison.KernelResult;
import reprise.results.Agreement;
import reprise.results.CellResult;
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
        : cell.distinctExecutions() + " distinct executions in " + runs;
  }

  public static List<String> details(CellResult cell) {
    List<String> sentences = new ArrayList<>();
    if (cell.expect() != null && !cell.expect().holds()) {
      sentences.add("expect: " + word(cell.expect().expected()) + " does not hold.");
    }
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
    if (cell.totals().unmatchedSends() > 0) {
      sentences.add(
          "No receive was seen for "
              + Numbers.counted(cell.totals().unmatchedSends(), "send")
              + ".");
    }
    return sentences;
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

  private static String place(KernelResult.SliceSummary slice) {
    Double level = slice.nondeterminism();
    return level == null ? "slice " + slice.index() : "level " + Numbers.level(level);
  }

  static String correlations(KernelResult kernel) {
    return "Pearson "
        + Numbers.correlation(kernel.pearson())
        + ", Spearman "
        + Numbers.correlation(kernel.spearman());
  }
}
