package reprise.secret;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * Where a value that is not to be shared stands in a text.
 *
 * @param variable the environment variable that is to give it instead
 */
record Occurrence(String variable, int start, int end) {
  String valueIn(String text) {
    return text.substring(start, end);
  }

  /** Of occurrences that overlap, the first and then the longest is replaced. */
  static String replaceAll(
      String text, List<Occurrence> found, Function<Occurrence, String> replacement) {
    var replaced = new StringBuilder();
    int done = 0;
    for (Occurrence next :
        found.stream()
            .sorted(
                Comparator.comparingInt(Occurrence::start).thenComparingInt(other -> -other.end()))
            .toList()) {
      if (next.start() >= done) {
        replaced.append(text, done, next.start()).append(replacement.apply(next));
      }
      done = Math.max(done, next.end());
    }
    return replaced.append(text, done, text.length()).toString();
  }
}
