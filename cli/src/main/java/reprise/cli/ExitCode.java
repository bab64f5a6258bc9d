package reprise.cli;

import reprise.results.Results;

/** What Reprise exits with. */
final class ExitCode {
  static final int DONE = 0;
  static final int INCOMPLETE = 1;
  static final int BAD_INPUT = 2;
  static final int EXPECTATION_BROKEN = 3;

  private ExitCode() {}

  static int of(Results results) {
    if (results.breaksExpectation()) {
      return EXPECTATION_BROKEN;
    }
    return results.lacksRuns() ? INCOMPLETE : DONE;
  }
}
