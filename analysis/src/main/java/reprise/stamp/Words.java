package reprise.stamp;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A text as its runs of digits and its runs of letters, of which some are marked as stamps. */
final class Words {
  private static final int MOST_DIGITS = 18;

  final String text;
  private final List<int[]> bounds = new ArrayList<>();
  private final @Nullable Stamp[] marks;

  Words(String text) {
    this.text = text;
    for (int start = 0, end = 1; start < text.length(); start = end++) {
      int kind = kindOf(text.charAt(start));
      while (end < text.length() && kindOf(text.charAt(end)) == kind) {
        end++;
      }
      if (kind != 0) {
        bounds.add(new int[] {start, end});
      }
    }
    marks = new Stamp[bounds.size()];
  }

  private static int kindOf(char letter) {
    return letter >= '0' && letter <= '9'
        ? 1
        : (letter | ' ') >= 'a' && (letter | ' ') <= 'z' ? 2 : 0;
  }

  int size() {
    return marks.length;
  }

  private boolean has(int word) {
    return word >= 0 && word < size();
  }

  /** Empty beyond the ends. */
  String get(int word) {
    return has(word) ? text.substring(bounds.get(word)[0], bounds.get(word)[1]) : "";
  }

  /** How many it has; 0 for letters and beyond the ends. */
  int digits(int word) {
    return has(word) && text.charAt(bounds.get(word)[0]) <= '9'
        ? bounds.get(word)[1] - bounds.get(word)[0]
        : 0;
  }

  /** -1 unless it is a number. */
  long value(int word) {
    int digits = digits(word);
    return digits == 0 || digits > MOST_DIGITS
        ? -1
        : Long.parseLong(text, bounds.get(word)[0], bounds.get(word)[1], 10);
  }

  /** The text after one word and before another. Either may be just beyond an end. */
  String between(int one, int other) {
    return text.substring(
        has(one) ? bounds.get(one)[1] : one < 0 ? 0 : text.length(),
        has(other) ? bounds.get(other)[0] : text.length());
  }

  /** Whether it is the digits after the point of a number. */
  boolean isFraction(int word) {
    return digits(word) > 0 && digits(word - 1) > 0 && between(word - 1, word).equals(".");
  }

  void mark(int first, int last, Stamp stamp) {
    for (int word = first; word <= last; word++) {
      marks[word] = stamp;
    }
  }

  @Nullable Stamp markOf(int word) {
    return has(word) ? marks[word] : null;
  }

  /** The text with other words in the place of those for which there is one. */
  String with(@Nullable String[] others) {
    var changed = new StringBuilder();
    for (int word = 0; word < size(); word++) {
      changed
          .append(between(word - 1, word))
          .append(others[word] != null ? others[word] : get(word));
    }
    return changed.append(between(size() - 1, size())).toString();
  }
}
