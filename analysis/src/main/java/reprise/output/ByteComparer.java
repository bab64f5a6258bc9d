package reprise.output;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;

/** Finds the ranges of bytes in which two files differ. */
record ByteComparer(String file, Opener one, Opener other, Pairing pairing) {
  private static final int BLOCK = 1 << 16;
  private static final int MOST_RANGES = 1 << 16;

  /** Some bytes of two differing numbers are equal by chance. */
  private static final int GAP = 7;

  /** Gives a file's bytes from their start. */
  @FunctionalInterface
  interface Opener {
    InputStream open() throws IOException;
  }

  private record Scan(long sizeA, long sizeB, long count, Positions positions) {}

  /** {@code remark} starts the finding. */
  void compare(String remark) throws IOException {
    Scan scan;
    try (InputStream a = one.open();
        InputStream b = other.open()) {
      scan = scan(a, b);
    }
    var place = new Difference.Place(Difference.Kind.BYTES, file, "");
    var fields = new ByteFields(pairing);
    Positions positions = scan.positions;
    if (scan.sizeA == scan.sizeB && !positions.isEmpty()) {
      try (InputStream a = one.open();
          InputStream b = other.open()) {
        positions = fields.withoutStamps(positions, a, b);
      }
    }
    if (!fields.stamps().isEmpty()) {
      pairing.add(new Stamped(place, fields.stamps(), "", ""));
    }
    if (positions.isEmpty()) {
      return;
    }
    String how =
        scan.sizeA == scan.sizeB
            ? String.format(
                Locale.ROOT, "it differs in %,d of %,d bytes, at ", scan.count, scan.sizeA)
            : String.format(
                Locale.ROOT,
                "it has %,d against %,d bytes, and differs at ",
                scan.sizeA,
                scan.sizeB);
    pairing.add(
        Difference.of(
            place,
            remark + how + scan.positions.inWords(),
            Deviation.BEYOND_NUMBERS,
            positions,
            fields.figures()));
  }

  private static Scan scan(InputStream a, InputStream b) throws IOException {
    byte[] inA = new byte[BLOCK];
    byte[] inB = new byte[BLOCK];
    var ranges = new Positions.Builder(GAP, MOST_RANGES);
    long sizeA = 0;
    long sizeB = 0;
    long count = 0;
    int lengthA;
    int lengthB;
    do {
      lengthA = a.readNBytes(inA, 0, BLOCK);
      lengthB = b.readNBytes(inB, 0, BLOCK);
      count += compareBlock(inA, inB, Math.min(lengthA, lengthB), sizeA, ranges);
      sizeA += lengthA;
      sizeB += lengthB;
    } while (lengthA > 0 || lengthB > 0);
    if (sizeA != sizeB) {
      ranges.add(Math.min(sizeA, sizeB), Math.max(sizeA, sizeB) - 1);
    }
    return new Scan(sizeA, sizeB, count, ranges.build());
  }

  /** Takes eight bytes at a time, and returns how many differ. */
  private static int compareBlock(
      byte[] a, byte[] b, int length, long start, Positions.Builder ranges) {
    if (Arrays.equals(a, 0, length, b, 0, length)) {
      return 0;
    }
    ByteBuffer wordsOfA = ByteBuffer.wrap(a).order(ByteOrder.LITTLE_ENDIAN);
    ByteBuffer wordsOfB = ByteBuffer.wrap(b).order(ByteOrder.LITTLE_ENDIAN);
    int count = 0;
    for (int at = 0; at < length; at += Long.BYTES) {
      long changed = wordsOfA.getLong(at) ^ wordsOfB.getLong(at);
      if (length - at < Long.BYTES) {
        changed &= (1L << (8 * (length - at))) - 1;
      }
      if (changed != 0) {
        ranges.add(
            start + at + Long.numberOfTrailingZeros(changed) / 8,
            start + at + 7 - Long.numberOfLeadingZeros(changed) / 8);
        changed |= changed >>> 4;
        changed |= changed >>> 2;
        changed |= changed >>> 1;
        count += Long.bitCount(changed & 0x0101010101010101L);
      }
    }
    return count;
  }
}
