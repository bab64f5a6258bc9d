package reprise.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RawNamesTest {
  @Test
  void anyBytesNameAFileThatIsListedAsThoseBytes(@TempDir Path folder) throws IOException {
    var random = new Random(3);
    for (int round = 0; round < 300; round++) {
      byte[] bytes = new byte[1 + random.nextInt(6)];
      for (int at = 0; at < bytes.length; at++) {
        bytes[at] =
            (byte) (random.nextBoolean() ? 0x80 + random.nextInt(0x80) : "%2f a".charAt(at % 5));
      }
      String name = folder + "/" + RawNames.decode(bytes);
      Path made = Files.createDirectory(RawNames.path(name));

      try (Stream<Path> entries = Files.list(folder)) {
        assertThat(entries.map(RawNames::name)).containsExactly(name);
      }
      assertThat(RawNames.encode(RawNames.name(made.getFileName()))).isEqualTo(bytes);
      Files.delete(made);
    }
  }
}
