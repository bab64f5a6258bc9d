package reprise.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * How the results of two runs differ at one place.
 *
 * @param inA the first line that differs there, as the first run has it; empty if it has none, or
 *     the place is no line
 * @param finding what differs, in words; empty for a line
 * @param positions in the first run. A line that only the other has takes that of a row like it,
 *     beside which it would stand.
 */
public record Difference(
    Place place,
    String inA,
    String inB,
    String finding,
    Deviation deviation,
    Positions positions,
    Figures figures) {
  private static final int LONGEST_QUOTE = 300;

  /** The leading bytes of a number may be equal in one pair of runs, and not in another. */
  private static final int BYTES_OF_A_NUMBER = 8;

  /** What a place is. */
  public enum Kind {
    LINE,
    /** A dataset, a field of one, or an attribute. */
    DATASET,
    /** A dataset that the campaign names under {@code outputs}. */
    NAMED_DATASET,
    /** A metric that the campaign names under {@code outputs}. */
    METRIC,
    BYTES,
    /** A file that was not kept, so that only its digest is known. */
    DIGEST,
    /** Whether a file is there, or what only the user's command can tell. */
    FILE
  }

  /**
   * The same in all pairs of runs.
   *
   * @param file or the name of a stream or a metric
   * @param shape of the lines, or the name of the dataset; otherwise empty
   * @param column which of the lines' numbers; -1 for whether and where such lines stand, and for
   *     what is no line
   */
  public record Place(Kind kind, String file, String shape, int column) {
    Place(Kind kind, String file, String shape) {
      this(kind, file, shape, -1);
    }

    /** Whether it is about whether and where lines stand, and not about their numbers. */
    public boolean isWholeLine() {
      return kind == Kind.LINE && column < 0;
    }

    /** A row's name may hold numbers, so the columns of a table are counted from the right. */
    public long numbersAfter() {
      return shape.chars().filter(letter -> letter == '#').count() - 1 - column;
    }

    /** The user has said that it is a result. */
    public boolean isNamed() {
      return kind == Kind.NAMED_DATASET || kind == Kind.METRIC;
    }
  }

  static Difference ofFile(String file, String finding) {
    return of(new Place(Kind.FILE, file, ""), finding);
  }

  static Difference of(Place place, String finding) {
    return of(place, finding, Deviation.BEYOND_NUMBERS, Positions.NONE, Figures.NONE);
  }

  static Difference of(
      Place place, String finding, Deviation deviation, Positions positions, Figures figures) {
    return new Difference(place, "", "", finding, deviation, positions, figures);
  }

  public Difference inFile(String file) {
    var moved = new Place(place.kind, file, place.shape, place.column);
    return new Difference(moved, inA, inB, finding, deviation, positions, figures);
  }

  public Difference and(Difference later) {
    return new Difference(
        place,
        inA,
        inB,
        finding,
        deviation.and(later.deviation),
        positions.and(later.positions),
        figures.and(later.figures));
  }

  /** Whether the two lines could be rows of one table. */
  public boolean hasLayoutOf(Difference other) {
    return Line.of(inA).countPoints() == Line.of(other.inA).countPoints();
  }

  /**
   * Whether the first line that differs here is followed by the one at that position, with none
   * between them but such as are as long, of another shape, and among {@code passable}.
   */
  public boolean isFollowedAt(long position, Positions passable) {
    for (long step : List.of(1L, inA.getBytes(UTF_8).length + 1L)) {
      long next = positions.first() + step;
      while (next < position && passable.contains(next) && !positions.contains(next)) {
        next += step;
      }
      if (next == position) {
        return true;
      }
    }
    return false;
  }

  /** For keeping it once it has been judged, since positions can be many. */
  public Difference withoutFigures() {
    return new Difference(place, inA, inB, finding, deviation, Positions.NONE, Figures.NONE);
  }

  /** The two numbers of a line's place, as in "0.5 became 1.0". Otherwise what differs. */
  public String change(UnaryOperator<String> hider) {
    if (place.kind != Kind.LINE || place.isWholeLine()) {
      return quote(place.kind == Kind.LINE ? inB : finding, hider);
    }
    Line a = Line.of(quote(inA, hider));
    Line b = Line.of(quote(inB, hider));
    return a.numbers() == b.numbers() && a.numbers() == Line.of(inA).numbers()
        ? a.digitsOf(place.column) + " became " + b.digitsOf(place.column)
        : "the line became \"" + b.text().strip() + '"';
  }

  /** Whether only numbers differ here, each within the comparer's tolerance. */
  public boolean isTolerated() {
    return deviation.isTolerated();
  }

  /**
   * Whether another pair of runs differs wherever this one does. Beyond the place, that concerns
   * which values of a dataset, or which bytes, differ.
   */
  public boolean liesWithin(Difference other) {
    return place.equals(other.place)
        && (place.kind == Kind.LINE
            || positions.lieWithin(
                place.kind == Kind.BYTES
                    ? other.positions.widenedBy(BYTES_OF_A_NUMBER)
                    : other.positions));
  }

  /**
   * One sentence, without its full stop. What it quotes passes through {@code hider}, and is then
   * cut.
   */
  public String describe(UnaryOperator<String> hider) {
    return sentence(text -> quote(text, hider));
  }

  /** Cuts last, since no hider would know half a secret. */
  public static String quote(String text, UnaryOperator<String> hider) {
    String hidden = hider.apply(text).replaceAll("[\\p{Cntrl}&&[^\\t]]", " ");
    return hidden.substring(0, Math.min(hidden.length(), LONGEST_QUOTE));
  }

  private String sentence(UnaryOperator<String> shown) {
    UnaryOperator<String> line =
        text -> text.isEmpty() ? "no such line" : "\"" + shown.apply(text) + "\"";
    return shown.apply(place.file)
        + ": "
        + (place.kind == Kind.LINE
            ? line.apply(inA) + " against " + line.apply(inB)
            : shown.apply(finding))
        + deviation.inWords();
  }
}
