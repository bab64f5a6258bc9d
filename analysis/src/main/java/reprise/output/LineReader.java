package reprise.output;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a text line by line in bounded memory. A very long line comes in pieces. They are cut by
 * counting words, so that two runs' pieces correspond though their numbers have other widths.
 */
final class LineReader {
  private static final int LONGEST_PIECE = 1 << 18;
  private static final int MOST_WORDS = 2048;

  private final InputStream in;
  private final byte[] buffer = new byte[2 * LONGEST_PIECE];
  private final Line view = new Line();
  private final Deque<Line> putBack = new ArrayDeque<>();
  private long positionOfBuffer;
  private int next;
  private int end;
  private boolean hasEnded;

  /** The first line has the position {@code start}. */
  LineReader(InputStream in, long start) {
    this.in = in;
    positionOfBuffer = start;
  }

  /** Null at the end. The line is valid until the next call. */
  @Nullable Line next() throws IOException {
    if (!putBack.isEmpty()) {
      return putBack.pop();
    }
    fill();
    if (next == end) {
      return null;
    }
    int start = next;
    next = endOfPiece(start);
    return view.show(buffer, start, next).at(positionOfBuffer + start);
  }

  /** Takes copies, which come next in their order. */
  void putBack(List<Line> lines) {
    for (int at = lines.size() - 1; at >= 0; at--) {
      putBack.push(lines.get(at));
    }
  }

  /** Passes over all but the last of the lines that both have next, without looking at each. */
  static void skipEqualLines(LineReader a, LineReader b) throws IOException {
    int equal = 1;
    while (equal > 0 && a.putBack.isEmpty() && b.putBack.isEmpty()) {
      a.fill();
      b.fill();
      equal = Arrays.mismatch(a.buffer, a.next, a.end, b.buffer, b.next, b.end);
      equal = equal < 0 ? a.end - a.next : equal;
      equal = a.startOfLineAt(a.startOfLineAt(equal) - 1);
      a.next += equal;
      b.next += equal;
    }
  }

  /** Both count from the next line. */
  private int startOfLineAt(int offset) {
    int start = Math.max(0, offset);
    while (start > 0 && buffer[next + start - 1] != '\n') {
      start--;
    }
    return start;
  }

  private void fill() throws IOException {
    if (!hasEnded && end - next < LONGEST_PIECE) {
      System.arraycopy(buffer, next, buffer, 0, end - next);
      positionOfBuffer += next;
      end -= next;
      next = 0;
      end += in.readNBytes(buffer, end, buffer.length - end);
      hasEnded = end < buffer.length;
    }
  }

  private int endOfPiece(int start) {
    // No shorter line can have too many words.
    for (int at = start, limit = Math.min(end, start + 2 * MOST_WORDS); at < limit; at++) {
      if (buffer[at] == '\n') {
        return at + 1;
      }
    }
    int limit = Math.min(end, start + LONGEST_PIECE);
    int words = 0;
    for (int at = start + 1; at < limit; at++) {
      if (buffer[at - 1] == '\n'
          || (separates(buffer[at]) && !separates(buffer[at - 1]) && ++words > MOST_WORDS)) {
        return at;
      }
    }
    return limit;
  }

  private static boolean separates(byte letter) {
    return letter == ' ' || letter == '\t' || letter == ',' || letter == ';' || letter == '\r';
  }
}
