package reprise.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import reprise.stamp.Stamp;
import reprise.stamp.StampPairing;

/**
 * Reads the differing bytes of a file whose format is unknown as numbers and as text, at every
 * offset and in every usual encoding. With so many readings something always fits a little, so only
 * a double may fit roughly, or stand at an odd offset or with its bytes in the other order.
 */
final class ByteFields {
  /** A file that differs in more than this has more than timers in it. */
  private static final int MOST_BYTES = 1 << 20;

  /** Enough for the rest of a number, or of a date in words. */
  private static final int CONTEXT = 32;

  /** No duration or rate is outside this range, while most stray bytes read as a number are. */
  private static final double SMALLEST = 1e-12;

  private static final double LARGEST = 1e18;

  private enum Type {
    DOUBLE(8, 0),
    LONG(8, 1),
    FLOAT(4, 0),
    INT(4, 1);

    final int size;
    final double unit;

    Type(int size, double unit) {
      this.size = size;
      this.unit = unit;
    }

    double read(ByteBuffer bytes, int at) {
      return switch (this) {
        case DOUBLE -> bytes.getDouble(at);
        case LONG -> (double) bytes.getLong(at);
        case FLOAT -> bytes.getFloat(at);
        case INT -> bytes.getInt(at);
      };
    }
  }

  private final Pairing pairing;
  private final Set<Stamp> stamps = EnumSet.noneOf(Stamp.class);
  private final Figures.Builder figures;
  private final Positions.Builder left = new Positions.Builder(0);

  ByteFields(Pairing pairing) {
    this.pairing = pairing;
    figures = new Figures.Builder(pairing.stretch(), false);
  }

  Set<Stamp> stamps() {
    return stamps;
  }

  Figures figures() {
    return figures.build();
  }

  /** Takes two files of one size from their starts, and returns the bytes that differ otherwise. */
  Positions withoutStamps(Positions differing, InputStream a, InputStream b) throws IOException {
    Positions windows = differing.widenedBy(CONTEXT);
    List<Positions.Range> ranges = windows.ranges(Integer.MAX_VALUE);
    if (!differing.isComplete()
        || ranges.stream().mapToLong(range -> range.last() - range.first()).sum() > MOST_BYTES) {
      return differing;
    }
    long at = 0;
    for (Positions.Range range : ranges) {
      a.skipNBytes(range.first() - at);
      b.skipNBytes(range.first() - at);
      int length = (int) (range.last() - range.first() + 1);
      examine(a.readNBytes(length), b.readNBytes(length), range.first());
      at = range.last() + 1;
    }
    return left.build();
  }

  private void examine(byte[] a, byte[] b, long start) {
    takeStampsInText(a, b);
    for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
      for (Type type : Type.values()) {
        examine(ByteBuffer.wrap(a).order(order), ByteBuffer.wrap(b).order(order), type, start);
      }
    }
    for (int at = 0; at < a.length; at++) {
      if (a[at] != b[at]) {
        left.add(start + at);
      }
    }
  }

  /** The second file's bytes become the first's where both have a stamp. */
  private void takeStampsInText(byte[] a, byte[] b) {
    for (int from = 0, to = 0; from < a.length; from = ++to) {
      while (to < a.length && a[to] >= ' ' && b[to] >= ' ') {
        to++;
      }
      if (!Arrays.equals(a, from, to, b, from, to)) {
        String inA = new String(a, from, to - from, ISO_8859_1);
        StampPairing.Reconciled reconciled =
            pairing.stamps().reconcile(inA, new String(b, from, to - from, ISO_8859_1));
        boolean isAll = reconciled.differOnlyInStamps();
        if (!reconciled.stamps().isEmpty() && (isAll || reconciled.b().length() == to - from)) {
          stamps.addAll(reconciled.stamps());
          System.arraycopy(
              (isAll ? inA : reconciled.b()).getBytes(ISO_8859_1), 0, b, from, to - from);
        }
      }
    }
  }

  private void examine(ByteBuffer a, ByteBuffer b, Type type, long start) {
    for (int at = 0; at + type.size <= a.limit(); at++) {
      double x = type.read(a, at);
      double y = type.read(b, at);
      if (x == y) {
        continue;
      }
      // A float has too few digits to tell a time from any number of its size.
      boolean isTime = type != Type.FLOAT && pairing.stamps().areTimes(x, y, 0);
      if (isTime || (type == Type.INT && pairing.stamps().areProcessIds((long) x, (long) y))) {
        stamps.add(isTime ? Stamp.TIME : Stamp.PROCESS_ID);
        b.put(at, a, at, type.size);
      } else if (x > SMALLEST && x < LARGEST && y < LARGEST) {
        int fits = pairing.stretch().fitsOf(x, type.unit, y, type.unit);
        if (isBelievable(type, fits, a.order(), start + at, x % 256 == 0 && y % 256 == 0)) {
          figures.add(start + at, start + at + type.size - 1, fits & ~Fit.KEPT.bit());
        }
      }
    }
  }

  /** Zeros after a small integer would pass for its further digits. */
  private static boolean isBelievable(
      Type type, int fits, ByteOrder order, long offset, boolean endInZeros) {
    if (type.unit > 0 && endInZeros) {
      return false;
    }
    boolean isUsual = order == ByteOrder.LITTLE_ENDIAN && offset % Integer.BYTES == 0;
    return (isUsual && (type == Type.DOUBLE || (fits & Fit.SCALED_ROUGHLY.bit()) == 0))
        || (type == Type.DOUBLE && (fits & Fit.SCALED_PRECISELY.bit()) != 0);
  }
}
