package reprise.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ByteReaderTest {
  private static final int CONTINUES = 0x80;

  private static ByteReader reader(int... values) {
    ByteWriter writer = new ByteWriter();
    for (int value : values) {
      writer.putByte(value);
    }
    return new ByteReader(Path.of("model"), writer.toArray());
  }

  @Test
  void partEndsAtItsLengthAndTheWholeGoesOnAfterIt() throws Exception {
    ByteReader whole = reader(2, 10, 11, 12);

    ByteReader part = whole.part();

    assertThat(part.unsigned()).isEqualTo(10);
    assertThat(part.unsigned()).isEqualTo(11);
    assertThat(part.hasMore()).isFalse();
    assertThat(whole.unsigned()).isEqualTo(12);
  }

  @Test
  void numberDoesNotContinuePastItsPart() throws Exception {
    ByteReader part = reader(1, CONTINUES, 1, 1).part();

    assertThatThrownBy(part::unsigned)
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContaining("cut off");
  }

  @Test
  void textDoesNotContinuePastItsPart() throws Exception {
    ByteReader part = reader(2, 2, 'a', 'b').part();

    assertThatThrownBy(part::text)
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContaining("out of range");
  }
}
