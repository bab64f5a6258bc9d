package reprise.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ByteComparerTest {
  private static Optional<Difference> between(byte[] a, byte[] b) throws IOException {
    return between(a, b, Stretch.NONE);
  }

  private static Optional<Difference> between(byte[] a, byte[] b, Stretch stretch)
      throws IOException {
    Pairing pairing = Occasions.pairing(Tolerance.NONE, stretch);
    new ByteComparer(
            "f", () -> new ByteArrayInputStream(a), () -> new ByteArrayInputStream(b), pairing)
        .compare("");
    return pairing.differences().found().values().stream().findAny();
  }

  private static Difference changedAt(int... positions) throws IOException {
    byte[] changed = new byte[100_003];
    Arrays.stream(positions).forEach(at -> changed[at] = (byte) (1 << (at % 8)));
    return between(new byte[changed.length], changed).orElseThrow();
  }

  @Test
  void nearBytesAreOneRange() throws IOException {
    assertThat(changedAt(16, 17, 22, 65_535, 65_536, 100_002).describe(text -> text))
        .isEqualTo("f: it differs in 6 of 100,003 bytes, at 16 to 22, 65535 to 65536, 100002");
  }

  @Test
  void whatOnlyTheLongerFileHasDiffers() throws IOException {
    assertThat(between(new byte[10], new byte[70_000]).orElseThrow().describe(text -> text))
        .isEqualTo("f: it has 10 against 70,000 bytes, and differs at 10 to 69999");
    assertThat(between(new byte[10], new byte[10])).isEmpty();
  }

  @Test
  void aTimerExplainsItsOwnBytesAndNoOthers() throws IOException {
    Difference timer = changedAt(64, 65, 66);

    assertThat(changedAt(64, 70).liesWithin(timer)).isTrue();
    assertThat(changedAt(64, 500).liesWithin(timer)).isFalse();
  }

  @Test
  void tooManyRangesAreNeverKnownToLieWithinOthers() throws IOException {
    byte[] changed = new byte[2_000_000];
    IntStream.range(0, 100_000).forEach(at -> changed[20 * at] = 1);
    Difference scattered = between(new byte[changed.length], changed).orElseThrow();

    assertThat(scattered.describe(text -> text)).endsWith("bytes, at 0, 20, 40 and more");
    assertThat(scattered.liesWithin(scattered)).isFalse();
  }

  private static byte[] header(
      String date, long since1970, int processId, double took, double energy) {
    return ByteBuffer.allocate(80)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(date.getBytes(UTF_8))
        .position(25)
        .putLong(since1970)
        .putInt(processId)
        .putDouble(took)
        .putDouble(energy)
        .array();
  }

  @Test
  void stampsAndTimersAreFoundAmongBytesAndCoverNoOthers() throws IOException {
    byte[] first = header("Thu Dec 31 23:59:58 2026", 1798761598, 40001, 0.3137, -1.25);
    String later = "Fri Jan  1 00:00:03 2027";
    assertThat(between(first, header(later, 1798761603, 40777, 0.3137, -1.25))).isEmpty();

    for (double energy : new double[] {-1.25, -1.26}) {
      Difference found =
          between(first, header(later, 1798761603, 40777, 0.6274, energy), Stretch.DOUBLED)
              .orElseThrow();
      assertThat(found.positions().lieWithin(found.figures().at(Fit.SCALED_PRECISELY)))
          .isEqualTo(energy == -1.25);
    }
  }

  @Property(seed = "23", tries = 300)
  void positionsInAnyOrderAreKeptExactly(@ForAll long seed) {
    var random = new Random(seed);
    var builder = new Positions.Builder(0);
    Set<Long> expected = new TreeSet<>();
    for (int left = random.nextInt(30); left > 0; left--) {
      long first = random.nextInt(100);
      long last = first + random.nextInt(6);
      builder.add(first, last);
      LongStream.rangeClosed(first, last).forEach(expected::add);
    }

    assertThat(
            builder.build().ranges(Integer.MAX_VALUE).stream()
                .flatMap(range -> LongStream.rangeClosed(range.first(), range.last()).boxed()))
        .containsExactlyElementsOf(expected);
  }
}
