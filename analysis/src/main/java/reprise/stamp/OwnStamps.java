package reprise.stamp;

import java.util.Comparator;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds in a text what spells one run's circumstances. */
public final class OwnStamps {
  /** The rest of the path is another in another cell, and after the results have been moved. */
  private static final String BEFORE_ATTEMPT = "(?<![^\\s\"'=:(\\[>])[^\\s\"'=:(\\[>]*/attempts/";

  /** For runs of Reprise 0.2.0, which did not record which of these folders they had. */
  static final Pattern ANY_FOLDER = Pattern.compile(BEFORE_ATTEMPT + "[^/\\s]+");

  private static final String NEVER = "(?!)";

  final Circumstances run;
  final Pattern hosts;
  final Pattern folder;
  private final Moments moments;

  public OwnStamps(Circumstances run) {
    this.run = run;
    moments = new Moments(run);
    folder =
        run.attempt().isEmpty()
            ? ANY_FOLDER
            : Pattern.compile(BEFORE_ATTEMPT + Pattern.quote(run.attempt()));
    hosts =
        Pattern.compile(
            run.hosts().isEmpty()
                ? NEVER
                : run.hosts().stream()
                    .flatMap(host -> Stream.of(host, host.replaceFirst("\\..*", "")))
                    .filter(host -> !host.isEmpty())
                    .distinct()
                    .sorted(Comparator.reverseOrder())
                    .map(Pattern::quote)
                    .collect(Collectors.joining("|", "(?<![^\\W_])(", ")(?![^\\W_])")));
  }

  /** With one word for all months and days of the week, so that it is the same on any day. */
  public static String withoutCalendarNames(String text) {
    return Moments.withoutCalendarNames(text);
  }

  /** Whether its digits are the year, month and day of the run. */
  boolean isDate(double number) {
    return moments.hasDate(number);
  }

  Words marked(String text) {
    var words = new Words(text);
    for (int word = 0; word < words.size(); word++) {
      boolean isWhole = !words.isFraction(word) && !words.isFraction(word + 1);
      // In a name, dots part the words.
      boolean isInName = words.between(word - 2, word - 1).matches("[._]");
      if ((isWhole || isInName) && run.processIds().contains(words.value(word))) {
        words.mark(word, word, Stamp.PROCESS_ID);
      }
    }
    moments.mark(words);
    return words;
  }

  /**
   * For where it is not known with which of another run's texts this one is to be compared. Each
   * stamp is replaced by a word for its kind, which is added to {@code found}.
   */
  public String general(String text, Set<Stamp> found) {
    String placeless =
        replaced(replaced(text, folder, Stamp.FOLDER, found), hosts, Stamp.HOST, found);
    Words words = marked(placeless);
    @Nullable String[] general = new String[words.size()];
    for (int word = 0; word < words.size(); word++) {
      Stamp stamp = words.markOf(word);
      if (stamp != null) {
        found.add(stamp);
        general[word] = stamp == Stamp.TIME ? "TIME" : "PID";
      }
    }
    // The fields of one moment become one word, with the spaces that pad them.
    return words.with(general).replaceAll(" *TIME(\\W{0,3}TIME|_TIME)*", "TIME");
  }

  private static String replaced(String text, Pattern pattern, Stamp stamp, Set<Stamp> found) {
    String changed = pattern.matcher(text).replaceAll(stamp.name());
    if (!changed.equals(text)) {
      found.add(stamp);
    }
    return changed;
  }
}
