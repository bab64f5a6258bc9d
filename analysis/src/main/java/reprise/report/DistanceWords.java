package reprise.report;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import reprise.comparison.KernelResult;
import reprise.flag.Flagging;
import reprise.kernel.Kernel;
import reprise.results.CellResult;
import reprise.results.Verdict;
import reprise.text.Numbers;

/** What the graph kernels have measured, in words. */
final class DistanceWords {
  static final String TERMS =
      "A distance says how much two runs' graphs of messages differ in one slice of the execution;"
          + " a kernel, such as "
          + Kernel.DEFAULT
          + ", is one way to measure it.";

  private DistanceWords() {}

  /** For a pattern, for whoever has chosen kernels or flags, and where nothing else says more. */
  static boolean areWanted(CellResult cell) {
    return cell.kernels().stream()
            .anyMatch(kernel -> kernel.hasLevels() || !kernel.id().equals(Kernel.DEFAULT))
        || !flags(cell, true).isEmpty()
        || (cell.sources().isEmpty()
            && cell.kernels().stream().anyMatch(KernelResult::hasDistance));
  }

  /** A line for each kernel, if the runs' events differ. */
  static List<String> of(CellResult cell) {
    return cell.verdict() == Verdict.NONDETERMINISTIC && cell.distinctExecutions() > 1
        ? cell.kernels().stream().map(DistanceWords::whereRunsDiffer).toList()
        : List.of();
  }

  /** A line for each rule that flags slices. */
  static List<String> flags(CellResult cell, boolean onlyAskedFor) {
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
                            + Numbers.stretches(set.slices()).replaceFirst("^-1", "'start'")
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

  private static String place(KernelResult.SliceSummary slice) {
    if (slice.index() < 0) {
      return "the start";
    }
    return (slice.nondeterminism() == null ? "slice " : "level ") + label(slice);
  }

  static String label(KernelResult.SliceSummary slice) {
    Double level = slice.nondeterminism();
    return level != null
        ? Numbers.level(level)
        : slice.index() < 0 ? "start" : String.valueOf(slice.index());
  }

  static String correlations(KernelResult kernel) {
    return "Pearson "
        + Numbers.correlation(kernel.pearson())
        + ", Spearman "
        + Numbers.correlation(kernel.spearman());
  }
}
