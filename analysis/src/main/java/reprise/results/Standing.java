package reprise.results;

/** The worst that can be said of a cell, in the order in which a reader should hear of it. */
public enum Standing {
  /** An ordinary run failed, or a follow-up run in a legal order. */
  FAILS,
  BREAKS_EXPECTATION,
  RESULTS_DIFFER,
  RUNS_DIFFER,
  UNKNOWN,
  SAME;

  public static Standing of(CellResult cell) {
    Standing ofRuns = ofRuns(cell);
    return ofRuns != FAILS && cell.breaksExpectation() ? BREAKS_EXPECTATION : ofRuns;
  }

  /** Whatever was expected of them. */
  public static Standing ofRuns(CellResult cell) {
    if (cell.hasFailures() || !cell.forcedFailures().isEmpty()) {
      return FAILS;
    }
    return switch (cell.verdict()) {
      case NONDETERMINISTIC -> cell.outputs() == Agreement.DIFFERS ? RESULTS_DIFFER : RUNS_DIFFER;
      case UNKNOWN -> UNKNOWN;
      case DETERMINISTIC -> SAME;
    };
  }
}
