package reprise.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** Reads the variable-length numbers of the binary formats, and never past the end. */
public final class ByteReader {
  private final Path source;
  private final byte[] bytes;
  private final int end;
  private int position;

  public ByteReader(Path source, byte[] bytes) {
    this(source, bytes, 0, bytes.length);
  }

  private ByteReader(Path source, byte[] bytes, int start, int end) {
    this.source = source;
    this.bytes = bytes;
    this.end = end;
    position = start;
  }

  public int position() {
    return position;
  }

  public boolean hasMore() {
    return position < end;
  }

  public int nextByte() throws DamagedFileException {
    if (!hasMore()) {
      throw damaged("a record is cut off");
    }
    return bytes[position++] & 0xFF;
  }

  public long unsigned() throws DamagedFileException {
    // Nearly all numbers take one byte or two.
    if (position + 1 < end) {
      int first = bytes[position];
      int second = bytes[position + 1];
      if (first >= 0) {
        position++;
        return first;
      }
      if (second >= 0) {
        position += 2;
        return (first & 0x7F) | second << 7;
      }
    }
    return longNumber();
  }

  private long longNumber() throws DamagedFileException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = nextByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw damaged("a number is too long");
  }

  public long signed() throws DamagedFileException {
    long zigzag = unsigned();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  public int unsignedInt() throws DamagedFileException {
    return inRange(unsigned(), 0, Integer.MAX_VALUE);
  }

  /** Reads a number of items that take at least a byte each, so that it is safe to allocate. */
  public int count() throws DamagedFileException {
    long count = unsigned();
    return inRange(count, 0, end - position + 1);
  }

  public byte[] bytes() throws DamagedFileException {
    int length = count();
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  /** Reads bytes that {@link Compression} has made. */
  public ByteReader inflated() throws DamagedFileException {
    byte[] packed = bytes();
    try {
      return new ByteReader(source, Compression.inflate(packed));
    } catch (IOException e) {
      throw damaged("a part of it cannot be inflated");
    }
  }

  /** Reads a length and that many bytes, as a reader of their own. */
  public ByteReader part() throws DamagedFileException {
    int length = count();
    position += length;
    return new ByteReader(source, bytes, position - length, position);
  }

  public String text() throws DamagedFileException {
    return new String(bytes(), UTF_8);
  }

  /** Checks a value that was read: {@code from} is allowed and {@code to} is not. */
  public int inRange(long value, int from, int to) throws DamagedFileException {
    if (value < from || value >= to) {
      throw damaged("the number " + value + " is out of range");
    }
    return (int) value;
  }

  public DamagedFileException damaged(String symptom) {
    return new DamagedFileException(source, symptom);
  }
}
