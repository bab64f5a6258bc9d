package reprise.secret;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.files.Fingerprint;

/**
 * Recognises a value without holding it.
 *
 * @param isSecret whether the variable's name suggests a secret, or it was only given by reference
 * @param sum of the value's characters, which spares most places of a text a digest
 */
public record Mask(String variable, boolean isSecret, int length, int sum, String digest) {
  /** Anything shorter protects nothing, and would be found everywhere. */
  static final int SHORTEST = 4;

  /** From this length on, a value does not turn up inside another word by chance. */
  static final int DISTINCTIVE = 8;

  /** Shells, JSON and HTML escape these when they print a value, and leave the rest as it is. */
  private static final Pattern ESCAPED = Pattern.compile("[\\p{Cntrl}'\"\\\\&<>]+");

  /** One for the whole value, and one for each piece of it that may be printed apart. */
  public static List<Mask> of(String variable, String value) {
    boolean isSecret = SecretNames.suggestsSecret(variable);
    return Stream.concat(Stream.of(value), ESCAPED.splitAsStream(value))
        .filter(Mask::isWorthHiding)
        .distinct()
        .map(
            piece ->
                new Mask(
                    variable, isSecret, piece.length(), piece.chars().sum(), Fingerprint.of(piece)))
        .toList();
  }

  static boolean isWorthHiding(String value) {
    return value.strip().length() >= SHORTEST && !value.matches("(?i)true|false|none|null");
  }

  List<Occurrence> findIn(String text) {
    List<Occurrence> found = new ArrayList<>();
    int window = 0;
    for (int end = 1; end <= text.length(); end++) {
      int start = end - length;
      window += text.charAt(end - 1) - (start > 0 ? text.charAt(start - 1) : 0);
      if (start >= 0
          && window == sum
          && (length >= DISTINCTIVE || !(isInWord(text, start - 1) || isInWord(text, end)))
          && Fingerprint.of(text.substring(start, end)).equals(digest)) {
        found.add(new Occurrence(variable, start, end));
      }
    }
    return found;
  }

  private static boolean isInWord(String text, int at) {
    return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
  }
}
