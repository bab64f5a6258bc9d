package reprise.output;

import java.util.ArrayList;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * Some of the lines of a text, the values of a dataset, or the bytes of a file. A line is known by
 * the offset of its start, and values count as in a flat C array.
 */
public final class Positions {
  public static final Positions NONE = new Positions(new RoaringBitmap(), true);
  private static final long END = 1L << Integer.SIZE;
  private static final int RANGES_IN_WORDS = 3;

  private final RoaringBitmap members;

  /** False if there were too many to keep, or if some have no position. */
  private final boolean isComplete;

  /** Both are included. */
  record Range(long first, long last) {}

  private Positions(RoaringBitmap members, boolean isComplete) {
    this.members = members;
    this.isComplete = isComplete;
  }

  public boolean isEmpty() {
    return isComplete && members.isEmpty();
  }

  public Positions and(Positions other) {
    return other.isEmpty()
        ? this
        : new Positions(RoaringBitmap.or(members, other.members), isComplete && other.isComplete);
  }

  public static Positions union(List<Positions> parts) {
    return new Positions(
        RoaringBitmap.or(parts.stream().map(part -> part.members).iterator()),
        parts.stream().allMatch(part -> part.isComplete));
  }

  public Positions without(Positions other) {
    return new Positions(RoaringBitmap.andNot(members, other.members), isComplete);
  }

  public Positions within(Positions other) {
    return new Positions(RoaringBitmap.and(members, other.members), isComplete);
  }

  boolean contains(long position) {
    return position >= 0 && position < END && members.contains((int) position);
  }

  /** Negative if there is none. */
  public long first() {
    return members.nextValue(0);
  }

  /** Without those that are missing from it. */
  public Positions known() {
    return new Positions(members, true);
  }

  /** Whether each of these is known to be one of those. */
  public boolean lieWithin(Positions those) {
    return without(those).isEmpty();
  }

  Positions widenedBy(long slack) {
    var widened = new Builder(0);
    ranges(Integer.MAX_VALUE)
        .forEach(range -> widened.add(Math.max(0, range.first - slack), range.last + slack));
    return widened.build();
  }

  public boolean isComplete() {
    return isComplete;
  }

  List<Range> ranges(int most) {
    List<Range> ranges = new ArrayList<>();
    for (long first = members.nextValue(0); first >= 0 && ranges.size() < most; ) {
      long end = members.nextAbsentValue((int) first);
      ranges.add(new Range(first, end - 1));
      first = members.nextValue((int) end);
    }
    return ranges;
  }

  String inWords() {
    List<Range> ranges = ranges(RANGES_IN_WORDS + 1);
    List<String> words =
        ranges.stream()
            .limit(RANGES_IN_WORDS)
            .map(range -> range.first + (range.last > range.first ? " to " + range.last : ""))
            .toList();
    return words.isEmpty()
        ? END + " or later"
        : String.join(", ", words)
            + (ranges.size() > RANGES_IN_WORDS || !isComplete ? " and more" : "");
  }

  /** Gathers positions in bounded memory, fastest if they ascend. */
  static final class Builder {
    private static final int MOST_RANGES = 1 << 21;

    private final RoaringBitmap members = new RoaringBitmap();
    private final long gap;
    private int rangesLeft;
    private long first;
    private long last;
    private boolean hasOpenRange;
    private boolean isComplete = true;

    /** Ranges with no more than {@code gap} positions between them become one. */
    Builder(long gap) {
      this(gap, MOST_RANGES);
    }

    Builder(long gap, int mostRanges) {
      this.gap = gap;
      rangesLeft = mostRanges;
    }

    /** A negative one stands for something that has no position. */
    void add(long position) {
      add(position, position);
    }

    void add(long from, long to) {
      if (from < 0) {
        isComplete = false;
      } else if (hasOpenRange && from >= first && from <= last + gap + 1) {
        last = Math.max(last, to);
      } else {
        closeRange();
        first = from;
        last = to;
        hasOpenRange = true;
      }
    }

    private void closeRange() {
      if (!hasOpenRange) {
        return;
      }
      hasOpenRange = false;
      isComplete &= rangesLeft > 0 && last < END - 1;
      if (rangesLeft > 0 && first < END - 1) {
        rangesLeft--;
        if (first == last) {
          members.add((int) first);
        } else {
          members.add(first, Math.min(last + 1, END - 1));
        }
      }
    }

    Positions build() {
      closeRange();
      return new Positions(members, isComplete);
    }
  }
}
