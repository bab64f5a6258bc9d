package reprise.output;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reprise.arrays.ArrayFile;
import reprise.arrays.Box;
import reprise.arrays.StoredArray;
import reprise.parallel.Parallel;

/** Compares the datasets and attributes of one file of two runs. */
final class ArrayComparer {
  /**
   * Where the two arrays are cut in different ways, a tile that suits both could be all of them.
   */
  private static final long LARGEST_COMMON_TILE = 1 << 25;

  /** Larger tiles come from chunks, whose unpacking is most of the work. */
  private static final int WORTH_A_THREAD = 1 << 18;

  private record Side(StoredArray array, byte[] elements) {
    byte[] read(Box box) throws IOException {
      array.read(box, elements);
      return elements;
    }
  }

  private final String file;
  private final NamedNumbers named;
  private final LineMask mask;
  private final Pairing pairing;

  ArrayComparer(String file, NamedNumbers named, LineMask mask, Pairing pairing) {
    this.file = file;
    this.named = named;
    this.mask = mask;
    this.pairing = pairing;
  }

  void compare(ArrayFile a, ArrayFile b) throws IOException {
    Set<String> names = new LinkedHashSet<>(a.entries().keySet());
    names.addAll(b.entries().keySet());
    boolean takesAll = named.takesAllOf(file);
    for (String name : names) {
      boolean isNamed = named.names(file, name);
      if (isNamed || (takesAll && !mask.ignoresAllOf(file + ":" + name))) {
        compare(
            new Difference.Place(
                isNamed ? Difference.Kind.NAMED_DATASET : Difference.Kind.DATASET, file, name),
            a.entries().get(name),
            b.entries().get(name));
      }
    }
  }

  private void compare(
      Difference.Place place, ArrayFile.@Nullable Entry inA, ArrayFile.@Nullable Entry inB)
      throws IOException {
    String title = place.shape().equals("/") ? "the array" : place.shape();
    if (inA == null || inB == null) {
      pairing.add(Difference.of(place, title + " is in only one of the two"));
      return;
    }
    StoredArray a = inA.open();
    StoredArray b = inB.open();
    if (!Arrays.equals(a.shape(), b.shape())) {
      pairing.add(
          Difference.of(
              place,
              "%s has the shape %s against %s"
                  .formatted(title, Arrays.toString(a.shape()), Arrays.toString(b.shape()))));
    } else if (!a.type().describe().equals(b.type().describe())) {
      pairing.add(
          Difference.of(
              place,
              "%s has the type %s against %s"
                  .formatted(title, a.type().describe(), b.type().describe())));
    } else if (a.type().size() + b.type().size() > 0) {
      List<ValueTally> tallies =
          IntStream.range(0, a.type().fields().size())
              .mapToObj(field -> new ValueTally(a, b, field, pairing, !place.isNamed()))
              .toList();
      compareValues(a, b, tallies);
      tallies.forEach(tally -> tally.report(place, title));
    }
  }

  private static void compareValues(StoredArray a, StoredArray b, List<ValueTally> tallies)
      throws IOException {
    int[] tile = commonTile(a, b);
    byte[] inA = new byte[Math.toIntExact(bytesOf(a, tile))];
    byte[] inB = new byte[Math.toIntExact(bytesOf(b, tile))];
    List<Side> sides = List.of(new Side(a, inA), new Side(b, inB));
    boolean areStoredAlike = tallies.stream().allMatch(ValueTally::isStoredAlike);
    Box.forEachTile(
        a.shape(),
        tile,
        box -> {
          int bytes = box.count() * a.type().size();
          if (bytes > WORTH_A_THREAD) {
            Parallel.map(sides, side -> side.read(box));
          } else {
            a.read(box, inA);
            b.read(box, inB);
          }
          if (!areStoredAlike || !Arrays.equals(inA, 0, bytes, inB, 0, bytes)) {
            tallies.forEach(tally -> tally.compare(box, littleEndian(inA), littleEndian(inB)));
          }
        });
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static long bytesOf(StoredArray array, int[] tile) {
    return Arrays.stream(tile).asLongStream().reduce(array.type().size(), Math::multiplyExact);
  }

  private static int[] commonTile(StoredArray a, StoredArray b) {
    int[] ofA = a.tile();
    int[] ofB = b.tile();
    int[] tile = new int[ofA.length];
    Arrays.setAll(tile, axis -> Math.max(ofA[axis], ofB[axis]));
    long largest = Math.max(LARGEST_COMMON_TILE, Math.max(bytesOf(a, ofA), bytesOf(a, ofB)));
    while (bytesOf(a, tile) > largest) {
      int longest =
          IntStream.range(0, tile.length)
              .boxed()
              .max(Comparator.comparingInt(axis -> tile[axis]))
              .orElseThrow();
      tile[longest] /= 2;
    }
    return tile;
  }
}
