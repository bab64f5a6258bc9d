package reprise.results;

import java.util.List;
import org.jspecify.annotations.Nullable;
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
      Comparison comparison, int failures, @Nullable Agreement outputs, List<String> allowed) {
    Judgement judgement = Judgement.of(comparison, failures);
    List<Source.Call> unaccepted =
        comparison.sources().stream()
            .filter(source -> !isAllowed(source.function(), allowed))
            .map(Source::call)
            .distinct()
            .toList();
    boolean isExcused =
        !comparison.sources().isEmpty() && unaccepted.isEmpty() && comparison.gaps().isEmpty();
    boolean holds =
        failures == 0
            && switch (this) {
              case DETERMINISTIC -> judgement.verdict() == Verdict.DETERMINISTIC || isExcused;
              case SAME_MATCHING ->
                  (judgement.matching() == Agreement.SAME && judgement.verdict() != Verdict.UNKNOWN)
                      || isExcused;
              case SAME_OUTPUTS -> outputs == Agreement.SAME;
            };
    return new Outcome(this, holds, holds ? List.of() : unaccepted);
  }

  /** C++ parameters, a compiler's suffix and the namespace or module may each be left out. */
  private static boolean isAllowed(String function, List<String> allowed) {
    String plain = function.replace("(anonymous namespace)::", "").replaceFirst("[(.].*", "");
    return allowed.stream()
        .anyMatch(
            name -> name.equals(function) || name.equals(plain) || plain.endsWith("::" + name));
  }
}
