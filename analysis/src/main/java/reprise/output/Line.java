package reprise.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reprise.stamp.OwnStamps;

/**
 * A line of results with its line break, and where its numbers stand. It is a view of bytes that is
 * used again for line after line, since a text may have a hundred million of them.
 */
final class Line {
  private static final int MOST_DIGITS_OF_EXPONENT = 3;

  /** A double holds every integer of so many digits, and each of these powers, exactly. */
  private static final int EXACT_DIGITS = 15;

  private static final double[] POWERS_OF_TEN =
      IntStream.rangeClosed(0, EXACT_DIGITS).mapToDouble(power -> Math.pow(10, power)).toArray();
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private byte[] bytes = new byte[0];
  private int from;
  private int to;

  /** The start and the end of each number. */
  private int[] bounds = new int[8];

  private char[] digits = new char[0];
  private int numbers = -1;
  private long shapeHash;

  /** What the run wrote, if this line has other stamps. */
  private @Nullable String written;

  /** The offset of its start in its text. */
  private long position;

  static Line of(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return new Line().show(bytes, 0, bytes.length);
  }

  Line show(byte[] buffer, int start, int end) {
    bytes = buffer;
    from = start;
    to = end;
    numbers = -1;
    return this;
  }

  Line at(long offset) {
    position = offset;
    return this;
  }

  long position() {
    return position;
  }

  Line copy() {
    var copy = new Line().show(Arrays.copyOfRange(bytes, from, to), 0, to - from);
    copy.written = written;
    return copy.at(position);
  }

  /** With a character for each byte, so that bytes that are no UTF-8 stay as they are. */
  String letters() {
    return new String(bytes, from, to - from, ISO_8859_1);
  }

  /** Takes its {@link #letters} with other stamps. It is still quoted as the run wrote it. */
  Line restamped(String letters) {
    byte[] changed = letters.getBytes(ISO_8859_1);
    var line = new Line().show(changed, 0, changed.length);
    line.written = text();
    return line.at(position);
  }

  boolean isRestamped() {
    return written != null;
  }

  int length() {
    return to - from;
  }

  /** As the run wrote it, without the line break. */
  String text() {
    int end = to > from && bytes[to - 1] == '\n' ? to - 1 : to;
    return written != null ? written : new String(bytes, from, end - from, UTF_8);
  }

  boolean hasBytesOf(Line other) {
    return Arrays.equals(bytes, from, to, other.bytes, other.from, other.to);
  }

  int numbers() {
    if (numbers < 0) {
      parse();
    }
    return numbers;
  }

  /** Stands for {@link #shape}; 0 for a blank line. */
  long shapeHash() {
    numbers();
    return shapeHash;
  }

  /** Its words, with # for each number and no spaces. It is the same on any day. */
  String shape() {
    var shape = new StringBuilder();
    for (int gap = 0; gap <= numbers(); gap++) {
      shape.append(gap > 0 ? "#" : "").append(OwnStamps.withoutCalendarNames(gap(gap)));
    }
    return shape.toString().replaceAll("\\s+", "");
  }

  private void parse() {
    int count = 0;
    long hash = 0;
    for (int at = from; at < to; ) {
      int letter = bytes[at];
      int end = letter >= '+' && letter <= '9' ? endOfNumber(at) : at;
      if (end > at) {
        if (2 * count == bounds.length) {
          bounds = Arrays.copyOf(bounds, 4 * count);
        }
        bounds[2 * count] = at;
        bounds[2 * count++ + 1] = end;
        hash = Long.rotateLeft((hash + 512) * MIXER, 29);
        at = end;
      } else {
        if (letter != ' ' && (letter < '\t' || letter > '\r')) {
          hash = Long.rotateLeft((hash + 256 + letter) * MIXER, 29);
        }
        at++;
      }
    }
    numbers = count;
    shapeHash = hash;
  }

  /** Returns {@code start} if no number starts there. */
  private int endOfNumber(int start) {
    if (isHexadecimal(start)) {
      int end = start + 2;
      while (end < to && Character.digit(bytes[end], 16) >= 0) {
        end++;
      }
      return end;
    }
    int first = afterSign(start);
    int end = afterDigits(first);
    if (end < to && bytes[end] == '.') {
      int afterFraction = afterDigits(end + 1);
      end = end > first || afterFraction > end + 1 ? afterFraction : end;
    }
    if (end == first) {
      return start;
    }
    if (end < to && ((bytes[end] | ' ') == 'e' || (bytes[end] | ' ') == 'd')) {
      int exponent = afterSign(end + 1);
      int afterExponent = Math.min(afterDigits(exponent), exponent + MOST_DIGITS_OF_EXPONENT);
      return afterExponent > exponent ? afterExponent : end;
    }
    return end;
  }

  private boolean isHexadecimal(int at) {
    return bytes[at] == '0'
        && at + 2 < to
        && bytes[at + 1] == 'x'
        && Character.digit(bytes[at + 2], 16) >= 0;
  }

  private int afterSign(int at) {
    return at < to && (bytes[at] == '-' || bytes[at] == '+') ? at + 1 : at;
  }

  private int afterDigits(int start) {
    int at = start;
    while (at < to && bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    return at;
  }

  private int start(int number) {
    return bounds[2 * number];
  }

  private int end(int number) {
    return bounds[2 * number + 1];
  }

  private int gapStart(int gap) {
    return gap == 0 ? from : end(gap - 1);
  }

  private int gapEnd(int gap) {
    return gap == numbers ? to : start(gap);
  }

  String gap(int gap) {
    return new String(bytes, gapStart(gap), gapEnd(gap) - gapStart(gap), UTF_8);
  }

  int widthOf(int number) {
    return end(number) - start(number);
  }

  boolean hasNumberOf(Line other, int number) {
    return widthOf(number) == other.widthOf(number)
        && matches(start(number), other, other.start(number), widthOf(number));
  }

  /** A gap is what stands before the number of its index, or after the last. */
  boolean hasGapOf(Line other, int gap) {
    int length = gapEnd(gap) - gapStart(gap);
    return length == other.gapEnd(gap) - other.gapStart(gap)
        && matches(gapStart(gap), other, other.gapStart(gap), length);
  }

  /** For so few bytes a plain loop is faster than {@link Arrays#equals}. */
  private boolean matches(int start, Line other, int otherStart, int length) {
    for (int at = 0; at < length; at++) {
      if (bytes[start + at] != other.bytes[otherStart + at]) {
        return false;
      }
    }
    return true;
  }

  /** As it was printed, but for Fortran's D. */
  String digitsOf(int number) {
    String printed = new String(bytes, start(number), widthOf(number), ISO_8859_1);
    return isHexadecimal(start(number)) ? printed : printed.replace('d', 'e').replace('D', 'E');
  }

  /** Not a number for an address. */
  double value(int number) {
    int start = start(number);
    int end = end(number);
    if (isHexadecimal(start)) {
      return Double.NaN;
    }
    if (end - start <= EXACT_DIGITS) {
      long whole = 0;
      int point = end - 1;
      int at = afterSign(start);
      for (; at < end && bytes[at] <= '9'; at++) {
        if (bytes[at] == '.') {
          point = at;
        } else {
          whole = 10 * whole + bytes[at] - '0';
        }
      }
      if (at == end) {
        return (double) (bytes[start] == '-' ? -whole : whole) / POWERS_OF_TEN[end - 1 - point];
      }
    }
    if (digits.length < end - start) {
      digits = new char[end - start];
    }
    for (int at = start; at < end; at++) {
      digits[at - start] = bytes[at] > '9' ? 'e' : (char) bytes[at];
    }
    return NumberInput.parseDouble(digits, 0, end - start, true);
  }

  /** What the last digit of a number stands for. */
  double unit(int number) {
    int end = end(number);
    int decimals = -1;
    int at = start(number);
    for (; at < end && bytes[at] <= '9'; at++) {
      decimals += decimals >= 0 || bytes[at] == '.' ? 1 : 0;
    }
    decimals = Math.max(0, decimals);
    if (at == end && decimals <= EXACT_DIGITS) {
      return 1 / POWERS_OF_TEN[decimals];
    }
    int exponent = 0;
    for (int digit = afterSign(at + 1); digit < end && bytes[at] != 'x'; digit++) {
      exponent = 10 * exponent + bytes[digit] - '0';
    }
    return Math.pow(10, (at < end && bytes[at + 1] == '-' ? -exponent : exponent) - decimals);
  }

  boolean isPercentage(int number) {
    return gap(number + 1).stripLeading().startsWith("%");
  }

  /** The rows of a table have as many numbers with a point, whatever their names. */
  int countPoints() {
    int points = 0;
    for (int at = from + 1; at + 1 < to; at++) {
      points += bytes[at] == '.' && afterDigits(at + 1) > at + 1 ? 1 : 0;
    }
    return points;
  }
}
