package reprise.results;

import java.util.List;
import reprise.comparison.Comparison;
import reprise.source.Source;

/**
 * What a campaign demands of an experiment. What is not known meets none, and nor does a failed
 * run.
 */
public enum Expectation {
  DETERMINISTIC,
  SAME_MATCHING,
  SAME_OUTPUTS;

  /**
   * An expectation and whether it was met.
   *
   * @param sources those that {@code allow} does not accept, if it was not
   */
  public record Outcome(Expectation expected, boolean holds, List<Source.Call> sources) {}

  public Outcome check(
      Comparison comparison, Diagnosis diagnosis, int failures, List<String> allowed) {
    Judgement judgement = Judgement.of(comparison, diagnosis, failures);
    List<Source> concerned = diagnosis.sources().stream().filter(this::concerns).toList();
    List<Source.Call> unaccepted =
        concerned.stream()
            .filter(source -> !source.liesIn(allowed))
            .map(Source::lead)
            .distinct()
            .toList();
    boolean isExcused = !concerned.isEmpty() && unaccepted.isEmpty() && comparison.gaps().isEmpty();
    Diagnosis.Outputs outputs = diagnosis.outputs();
    boolean holds =
        failures == 0
            && !diagnosis.hasForcedFailure()
            && switch (this) {
              case DETERMINISTIC ->
                  judgement.verdict() == Verdict.DETERMINISTIC
                      || (isExcused
                          && diagnosis.doubts().isEmpty()
                          && (outputs.agreement() != Agreement.DIFFERS
                              || concerned.stream()
                                  .anyMatch(source -> source.effect() != Source.Effect.NONE_SEEN)));
              case SAME_MATCHING ->
                  (judgement.matching() == Agreement.SAME
                          && Judgement.doubtsAboutEvents(comparison).isEmpty()
                          && diagnosis.predicted().stream()
                              .noneMatch(
                                  source ->
                                      source.cause() == Source.Cause.WILDCARD
                                          && !source.liesIn(allowed)))
                      || isExcused;
              case SAME_OUTPUTS -> outputs.agreement() == Agreement.SAME || outputs.areTolerated();
            };
    return new Outcome(this, holds, holds ? List.of() : unaccepted);
  }

  private boolean concerns(Source source) {
    return switch (this) {
      case DETERMINISTIC -> true;
      case SAME_MATCHING -> source.cause().concernsEvents();
      case SAME_OUTPUTS -> source.effect() != Source.Effect.NONE_SEEN;
    };
  }
}
