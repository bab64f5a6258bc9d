package reprise.pickle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reprise.comparison.Analysis;
import reprise.comparison.Comparison;
import reprise.comparison.DistanceFile;
import reprise.comparison.KdtsComparer;
import reprise.comparison.KernelResult;
import reprise.files.BadInputException;

class KdtsTest {
  /** Three runs in two slices, as NumPy pickles them under each protocol. */
  private static byte[] sample(int protocol) throws IOException {
    try (InputStream in = KdtsTest.class.getResourceAsStream("/kdts-" + protocol + ".pkl")) {
      return in.readAllBytes();
    }
  }

  private static Kdts read(byte[] content) throws IOException {
    Path file = Files.write(Files.createTempFile("kdts", ".pkl"), content);
    try {
      return Kdts.read(file);
    } finally {
      Files.delete(file);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 5})
  void readsEveryProtocolAndKeepsAnyDistanceExactly(int protocol, @TempDir Path folder)
      throws IOException {
    KdtsComparer.compare(read(sample(protocol)), Analysis.DEFAULT, folder);

    List<String> rows = new ArrayList<>();
    DistanceFile.read(
        folder.resolve(DistanceFile.NAME),
        (kernel, slice, a, b, distance) ->
            rows.add(kernel + " " + slice + " " + a + b + " " + distance));
    assertThat(rows)
        .hasSize(6)
        .endsWith(
            "wl-logical_time-5 1 12 1.5",
            "wl-logical_time-5 1 13 2.0",
            "wl-logical_time-5 1 23 0.1");
    assertThat(Comparison.read(folder).kernels().get(0).slices())
        .extracting(KernelResult.SliceSummary::median, KernelResult.SliceSummary::seconds)
        .containsExactly(tuple(0.0, 0.25), tuple(1.5, 0.5));
  }

  @Test
  void runsNothingThatAPickleNames(@TempDir Path folder) {
    Path proof = folder.resolve("ran");

    assertThatThrownBy(() -> read(("cos\nsystem\n(S'touch " + proof + "'\ntR.").getBytes(UTF_8)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(".pkl cannot be read");
    assertThat(proof).doesNotExist();
  }

  @Property(seed = "11", tries = 600)
  void aDamagedFileIsNamedOrGivesTheSameDistances(@ForAll long seed) throws IOException {
    var random = new Random(seed);
    byte[] content = sample(random.nextBoolean() ? 4 : 5);
    content[random.nextInt(content.length)] = (byte) random.nextInt();
    try {
      Kdts damaged =
          read(
              random.nextInt(4) == 0
                  ? Arrays.copyOf(content, random.nextInt(content.length))
                  : content);
      // A pickle has no checksum, so a changed name or index cannot be noticed.
      for (int slice : damaged.slices()) {
        assertThat(damaged.matrix(damaged.kernels().get(0), slice).values())
            .isIn(new double[9], new double[] {0, 1.5, 2, 1.5, 0, 0.1, 2, 0.1, 0});
      }
    } catch (BadInputException e) {
      assertThat(e).hasMessageContaining(".pkl cannot be read");
    }
  }
}
