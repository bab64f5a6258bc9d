package reprise.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Writes what {@link ByteReader} reads. */
public final class ByteWriter {
  private static final int LONGEST_NUMBER = 10;

  private byte[] bytes;
  private int size;

  public ByteWriter() {
    this(0);
  }

  public ByteWriter(int expectedSize) {
    bytes = new byte[expectedSize + LONGEST_NUMBER];
  }

  private void reserve(int more) {
    if (bytes.length - size < more) {
      bytes = Arrays.copyOf(bytes, Math.addExact(size, Math.max(more, size / 2 + 64)));
    }
  }

  public void putByte(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  public void unsigned(long value) {
    // Nearly all numbers take one byte, and this much is short enough to be inlined.
    if ((value & ~0x7FL) == 0 && size < bytes.length) {
      bytes[size++] = (byte) value;
    } else {
      longNumber(value);
    }
  }

  private void longNumber(long value) {
    reserve(LONGEST_NUMBER);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
  }

  public void signed(long value) {
    unsigned((value << 1) ^ (value >> 63));
  }

  public void bytes(byte[] values) {
    unsigned(values.length);
    reserve(values.length);
    System.arraycopy(values, 0, bytes, size, values.length);
    size += values.length;
  }

  public void text(String value) {
    bytes(value.getBytes(UTF_8));
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  public int size() {
    return size;
  }
}
