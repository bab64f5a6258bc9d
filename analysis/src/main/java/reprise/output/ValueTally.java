package reprise.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import reprise.arrays.Box;
import reprise.arrays.Encoding;
import reprise.arrays.Field;
import reprise.arrays.StoredArray;
import reprise.stamp.Stamp;
import reprise.stamp.StampPairing;

/** Compares one field of two arrays of equal shape and type, a box at a time. */
final class ValueTally {
  private static final double TWO_TO_THE_64 = 0x1p64;

  private final Field inA;
  private final Field inB;
  private final int sizeA;
  private final int sizeB;
  private final long[] shape;
  private final Pairing pairing;
  private final boolean mayHoldStamps;
  private final Set<Stamp> stamps = EnumSet.noneOf(Stamp.class);
  private final Figures.Builder figures;
  private final Deviation.Builder deviation;
  private final Positions.Builder positions = new Positions.Builder(0);
  private long count;
  private long first = Long.MAX_VALUE;
  private String firstValues = "";

  ValueTally(StoredArray a, StoredArray b, int field, Pairing pairing, boolean mayHoldStamps) {
    inA = a.type().fields().get(field);
    inB = b.type().fields().get(field);
    sizeA = a.type().size();
    sizeB = b.type().size();
    shape = a.shape();
    this.pairing = pairing;
    this.mayHoldStamps = mayHoldStamps;
    deviation = new Deviation.Builder(pairing.tolerance());
    figures = new Figures.Builder(pairing.stretch(), false);
  }

  /** Whether equal elements are known by their bytes. */
  boolean isStoredAlike() {
    return sizeA == sizeB
        && inA.encoding().isSelfContained()
        && inA.encoding().equals(inB.encoding())
        && Arrays.equals(inA.offsets(), inB.offsets());
  }

  void compare(Box box, ByteBuffer a, ByteBuffer b) {
    int elements = box.count();
    int run = box.runLength(shape);
    for (int part = 0; part < inA.offsets().length; part++) {
      for (int start = 0; start < elements; start += run) {
        compareRun(
            a,
            start * sizeA + inA.offsets()[part],
            b,
            start * sizeB + inB.offsets()[part],
            run,
            box.positionOf(start, shape));
      }
    }
  }

  /** Notes differing values a stretch at a time, since mostly all or few of them differ. */
  private void compareRun(
      ByteBuffer a, int startA, ByteBuffer b, int startB, int length, long position) {
    for (int index = 0; index < length; index++) {
      int atA = startA + index * sizeA;
      int atB = startB + index * sizeB;
      int differing = countDiffering(a, atA, b, atB, length - index, position + index);
      if (differing > 0) {
        count += differing;
        positions.add(position + index, position + index + differing - 1);
        if (position + index < first) {
          first = position + index;
          firstValues = inA.encoding().text(a, atA) + " against " + inB.encoding().text(b, atB);
        }
        index += differing;
      }
    }
  }

  /** Stops at the first value that is the same. */
  private int countDiffering(
      ByteBuffer a, int atA, ByteBuffer b, int atB, int most, long position) {
    int index = 0;
    if (inA.encoding() instanceof Encoding.Real one
        && inB.encoding() instanceof Encoding.Real other) {
      while (index < most
          && realsDiffer(
              one.value(a, atA + index * sizeA),
              other.value(b, atB + index * sizeB),
              position + index)) {
        index++;
      }
    } else {
      while (index < most
          && differ(a, atA + index * sizeA, b, atB + index * sizeB, position + index)) {
        index++;
      }
    }
    return index;
  }

  private boolean realsDiffer(double x, double y, long position) {
    if (x == y || (Double.isNaN(x) && Double.isNaN(y)) || areTimes(x, y)) {
      return false;
    }
    deviation.add(Math.abs(x - y), Math.max(Math.abs(x), Math.abs(y)));
    figures.add(position, x, 0, y, 0);
    return true;
  }

  private boolean areTimes(double x, double y) {
    return isStamp(Stamp.TIME, pairing.stamps().areTimes(x, y, 0));
  }

  private boolean isStamp(Stamp stamp, boolean isSpelled) {
    if (isSpelled && mayHoldStamps) {
      stamps.add(stamp);
    }
    return isSpelled && mayHoldStamps;
  }

  private boolean differ(ByteBuffer a, int atA, ByteBuffer b, int atB, long position) {
    if (inA.encoding() instanceof Encoding.Whole one
        && inB.encoding() instanceof Encoding.Whole other) {
      return wholesDiffer(one.value(a, atA), other.value(b, atB), one.isSigned(), position);
    }
    String x = inA.encoding().text(a, atA);
    String y = inB.encoding().text(b, atB);
    if (x.equals(y)) {
      return false;
    }
    StampPairing.Reconciled reconciled = pairing.stamps().reconcile(x, y);
    if (mayHoldStamps && reconciled.differOnlyInStamps()) {
      stamps.addAll(reconciled.stamps());
      return false;
    }
    deviation.addBeyondNumbers();
    addIfOneNumberDiffers(Line.of(x), Line.of(reconciled.b()), position);
    return true;
  }

  /** As in an attribute that says "took 1.5 s". */
  private void addIfOneNumberDiffers(Line x, Line y, long position) {
    int[] differing =
        IntStream.range(0, x.shapeHash() == y.shapeHash() ? x.numbers() : 0)
            .filter(number -> !x.hasNumberOf(y, number))
            .toArray();
    if (differing.length == 1) {
      int number = differing[0];
      figures.add(position, x.value(number), x.unit(number), y.value(number), y.unit(number));
    }
  }

  /** Subtracts before it rounds, since neighbouring integers of 64 bits may be the same double. */
  private boolean wholesDiffer(long x, long y, boolean isSigned, long position) {
    if (x == y
        || areTimes((double) x, (double) y)
        || isStamp(Stamp.PROCESS_ID, pairing.stamps().areProcessIds(x, y))) {
      return false;
    }
    boolean isXLarger = isSigned ? x > y : Long.compareUnsigned(x, y) > 0;
    deviation.add(
        unsigned(isXLarger ? x - y : y - x),
        isSigned
            ? Math.max(Math.abs((double) x), Math.abs((double) y))
            : unsigned(isXLarger ? x : y));
    figures.add(position, (double) x, 1, (double) y, 1);
    return true;
  }

  private static double unsigned(long value) {
    return value < 0 ? (double) value + TWO_TO_THE_64 : (double) value;
  }

  /** {@code dataset} is the place of the whole array, and {@code title} its name in a sentence. */
  void report(Difference.Place dataset, String title) {
    var place = new Difference.Place(dataset.kind(), dataset.file(), dataset.shape() + inA.name());
    if (!stamps.isEmpty()) {
      pairing.add(new Stamped(place, stamps, "", ""));
    }
    if (count == 0) {
      return;
    }
    long values = Arrays.stream(shape).reduce(inA.offsets().length, Math::multiplyExact);
    String how =
        values == 1
            ? " is " + readable(firstValues)
            : String.format(
                Locale.ROOT,
                " differs in %,d of %,d values, first at %s",
                count,
                values,
                indexOfFirst());
    pairing.add(
        Difference.of(
            place,
            title + inA.name() + how,
            deviation.build(),
            positions.build(),
            figures.build()));
  }

  /** Strings of bytes are compared with a character for each byte, and mostly hold UTF-8. */
  private String readable(String text) {
    return inA.encoding() instanceof Encoding.Letters letters
            && !letters.charset().equals(ISO_8859_1)
        ? text
        : new String(text.getBytes(ISO_8859_1), UTF_8);
  }

  private String indexOfFirst() {
    long[] index = new long[shape.length];
    long rest = first;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      index[axis] = rest % shape[axis];
      rest /= shape[axis];
    }
    return Arrays.toString(index);
  }
}
