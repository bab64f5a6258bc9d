package reprise.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.ByteArrayList;

/** Writes what {@link ByteReader} reads. */
public final class ByteWriter {
  private final ByteArrayList bytes = new ByteArrayList();

  public void putByte(int value) {
    bytes.add((byte) value);
  }

  public void unsigned(long value) {
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      putByte((int) rest | 0x80);
    }
    putByte((int) rest);
  }

  public void signed(long value) {
    unsigned((value << 1) ^ (value >> 63));
  }

  public void bytes(byte[] values) {
    unsigned(values.length);
    bytes.add(values, 0, values.length);
  }

  public void text(String value) {
    bytes(value.getBytes(UTF_8));
  }

  public byte[] toArray() {
    return bytes.toArray();
  }
}
