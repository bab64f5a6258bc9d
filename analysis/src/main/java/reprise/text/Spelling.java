package reprise.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds what a misspelt word was meant to be. */
public final class Spelling {
  private static final int LONGEST_WORD = 100;

  private Spelling() {}

  /** Case and the choice between hyphen and underscore carry no meaning in a fixed word. */
  public static String normal(String word) {
    return word.strip().toLowerCase(Locale.ROOT).replace('-', '_').replace(' ', '_');
  }

  /** The end of a message: the likeliest of the known words, or else all of them. */
  public static String advice(String typed, Collection<String> known) {
    String word = normal(typed);
    return known.stream()
        .filter(candidate -> word.length() <= LONGEST_WORD && isClose(word, normal(candidate)))
        .min(Comparator.comparingInt(candidate -> edits(word, normal(candidate))))
        .map(closest -> "; did you mean '" + closest + "'?")
        .orElse("; the choices are " + String.join(", ", known));
  }

  private static boolean isClose(String word, String candidate) {
    return edits(word, candidate) <= Math.max(1, Math.max(word.length(), candidate.length()) / 3)
        || (word.length() >= 4 && (candidate.contains(word) || word.contains(candidate)));
  }

  /** Insertions, deletions, replacements and swaps of neighbours. */
  private static int edits(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
