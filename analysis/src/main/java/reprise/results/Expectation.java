package reprise.results;

import org.jspecify.annotations.Nullable;

/**
 * What a campaign demands of an experiment. What is not known meets none, and nor does a failed
 * run.
 */
public enum Expectation {
  DETERMINISTIC,
  SAME_MATCHING,
  SAME_OUTPUTS;

  /** An expectation and whether it was met. */
  public record Outcome(Expectation expected, boolean holds) {}

  public Outcome check(Judgement judgement, @Nullable Agreement outputs, int failures) {
    boolean holds =
        switch (this) {
          case DETERMINISTIC -> judgement.verdict() == Verdict.DETERMINISTIC;
          case SAME_MATCHING ->
              judgement.matching() == Agreement.SAME
                  && judgement.verdict() != Verdict.UNKNOWN
                  && failures == 0;
          case SAME_OUTPUTS -> outputs == Agreement.SAME && failures == 0;
        };
    return new Outcome(this, holds);
  }
}
