package reprise.results;

/** Whether a cell's runs differ. */
public enum Verdict {
  DETERMINISTIC,
  NONDETERMINISTIC,
  UNKNOWN
}
