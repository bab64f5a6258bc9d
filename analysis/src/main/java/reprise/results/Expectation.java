package reprise.results;

/** What a campaign demands of an experiment. An unknown verdict or a failed run meets neither. */
public enum Expectation {
  DETERMINISTIC,
  SAME_MATCHING;

  /** An expectation and whether it was met. */
  public record Outcome(Expectation expected, boolean holds) {}

  public Outcome check(Judgement judgement, int failures) {
    boolean holds =
        switch (this) {
          case DETERMINISTIC -> judgement.verdict() == Verdict.DETERMINISTIC;
          case SAME_MATCHING -> judgement.matching() == Agreement.SAME && failures == 0;
        };
    return new Outcome(this, holds);
  }
}
