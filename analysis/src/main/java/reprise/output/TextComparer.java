package reprise.output;

import com.carrotsearch.hppc.LongIntHashMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares one text of two runs in order, in one pass.
 *
 * <p>Two lines of one shape are compared number by number. Where the shapes part, both texts are
 * read ahead to the nearest lines of one shape, so that a line which only one run has does not make
 * all later ones differ. Such a line is kept for a while, since it may only have moved. Regular
 * expressions cost many times as much as the rest, so whether lines are a launcher's is asked once
 * for each shape.
 */
final class TextComparer {
  private static final int MOST_LINES_AHEAD = 2000;
  private static final int MOST_BYTES_AHEAD = 1 << 22;
  private static final int MOST_SHAPES_REMEMBERED = 1 << 16;
  private static final int PLAIN = 1;
  private static final int MAY_BE_SIGNED = 2;

  private final String file;
  private final LineMask mask;
  private final LineTally tally;
  private final LongIntHashMap natureOfShapes = new LongIntHashMap();
  private final Strays straysOfA = new Strays();
  private final Strays straysOfB = new Strays();

  // Of the first run's line before the ones at hand.
  private long previousPosition = -1;
  private int previousPoints;
  private int previousLength;

  TextComparer(String file, LineMask mask, LineTally tally) {
    this.file = file;
    this.mask = mask;
    this.tally = tally;
  }

  void compare(LineReader textA, LineReader textB) throws IOException {
    while (true) {
      LineReader.skipEqualLines(textA, textB);
      Line rawA = textA.next();
      Line rawB = textB.next();
      if (rawA != null && rawB != null && rawA.hasBytesOf(rawB)) {
        pass(rawA);
        continue;
      }
      Line a = resultFrom(rawA, textA);
      Line b = resultFrom(rawB, textB);
      if (a == null && b == null) {
        return;
      }
      if (a == null || b == null) {
        addUnlike(a, b, null);
      } else if (tally.compare(a, b)) {
        pass(a);
      } else {
        realign(new Ahead(textA, a), new Ahead(textB, b));
      }
    }
  }

  private void pass(Line a) {
    previousPosition = a.position();
    previousPoints = a.countPoints();
    previousLength = a.length();
  }

  /** The first line from {@code first} on that is a result; null if there is none. */
  private @Nullable Line resultFrom(@Nullable Line first, LineReader text) throws IOException {
    for (Line line = first; line != null; line = text.next()) {
      if ((isPlain(line) && !mask.ignoresLines()) || mask.isResult(file, line.text())) {
        return line;
      }
    }
    return null;
  }

  private boolean isPlain(Line line) {
    int nature = natureOfShapes.get(line.shapeHash());
    if (nature == 0) {
      if (natureOfShapes.size() == MOST_SHAPES_REMEMBERED) {
        natureOfShapes.clear();
      }
      nature = mask.isSigned(file, line.text()) ? MAY_BE_SIGNED : PLAIN;
      natureOfShapes.put(line.shapeHash(), nature);
    }
    return nature == PLAIN;
  }

  /** {@code next} is the first run's line after these. */
  private void addUnlike(@Nullable Line a, @Nullable Line b, @Nullable Line next) {
    tally.addUnlike(a, b, b == null ? -1 : positionOfRowLike(b, a != null ? a : next));
    if (a != null) {
      straysOfB
          .takeLike(a)
          .ifPresentOrElse(moved -> tally.compare(a, moved), () -> straysOfA.add(a));
      pass(a);
    }
    if (b != null) {
      straysOfA
          .takeLike(b)
          .ifPresentOrElse(moved -> tally.compare(moved, b), () -> straysOfB.add(b));
    }
  }

  /** Negative unless the other run's line would stand beside a row of the same table. */
  private long positionOfRowLike(Line b, @Nullable Line next) {
    int points = b.countPoints();
    boolean isLikePrevious = points > 0 && previousPoints == points;
    if (points > 0 && next != null && next.countPoints() == points) {
      boolean isNearer =
          Math.abs(next.length() - b.length()) < Math.abs(previousLength - b.length());
      return isLikePrevious && !isNearer ? previousPosition : next.position();
    }
    return isLikePrevious ? previousPosition : -1;
  }

  /** The latest lines that the other text lacked where they stood. */
  private static final class Strays {
    private final Map<Long, Line> byShape = new LinkedHashMap<>();
    private long bytes;

    void add(Line line) {
      if (line.numbers() > 0 && byShape.putIfAbsent(line.shapeHash(), line.copy()) == null) {
        bytes += line.length();
      }
      while (byShape.size() > MOST_LINES_AHEAD || bytes > MOST_BYTES_AHEAD) {
        takeLike(byShape.values().iterator().next());
      }
    }

    Optional<Line> takeLike(Line line) {
      Optional<Line> found = Optional.ofNullable(byShape.remove(line.shapeHash()));
      bytes -= found.map(Line::length).orElse(0);
      return found;
    }
  }

  private void realign(Ahead a, Ahead b) throws IOException {
    int partA = -1;
    int partB = -1;
    boolean mayReadOn = true;
    while (partA < 0 && mayReadOn) {
      boolean grewA = a.readOn();
      boolean grewB = b.readOn();
      mayReadOn = grewA || grewB;
      int forLastOfA = grewA ? b.firstLike(a.last()) : -1;
      int forLastOfB = grewB ? a.firstLike(b.last()) : -1;
      if (forLastOfA >= 0 && (forLastOfB < 0 || forLastOfA <= forLastOfB)) {
        partA = a.lines.size() - 1;
        partB = forLastOfA;
      } else if (forLastOfB >= 0) {
        partA = forLastOfB;
        partB = b.lines.size() - 1;
      }
    }
    List<Line> onlyInA = a.take(partA < 0 ? a.lines.size() : partA);
    List<Line> onlyInB = b.take(partB < 0 ? b.lines.size() : partB);
    for (int at = 0; at < Math.max(onlyInA.size(), onlyInB.size()); at++) {
      Line inA = at < onlyInA.size() ? onlyInA.get(at) : null;
      Line inB = at < onlyInB.size() ? onlyInB.get(at) : null;
      if (inA != null && inB != null && tally.compare(inA, inB)) {
        pass(inA);
      } else {
        addUnlike(inA, inB, partA < 0 ? null : a.lines.get(partA));
      }
    }
  }

  /** The lines of one text that have been read ahead. */
  private final class Ahead {
    final List<Line> lines = new ArrayList<>();
    private final LineReader text;
    private final LongIntHashMap firstOfShape = new LongIntHashMap();
    private long bytes;

    Ahead(LineReader text, Line first) {
      this.text = text;
      add(first);
    }

    private void add(Line line) {
      firstOfShape.putIfAbsent(line.shapeHash(), lines.size());
      lines.add(line.copy());
      bytes += line.length();
    }

    boolean readOn() throws IOException {
      Line line =
          lines.size() < MOST_LINES_AHEAD && bytes < MOST_BYTES_AHEAD
              ? resultFrom(text.next(), text)
              : null;
      if (line != null) {
        add(line);
      }
      return line != null;
    }

    Line last() {
      return lines.get(lines.size() - 1);
    }

    /** Blank lines are everywhere, so two of them say nothing about where the texts meet again. */
    int firstLike(Line line) {
      return line.shapeHash() == 0 ? -1 : firstOfShape.getOrDefault(line.shapeHash(), -1);
    }

    /** The others are read again. */
    List<Line> take(int count) {
      text.putBack(lines.subList(count, lines.size()));
      return lines.subList(0, count);
    }
  }
}
