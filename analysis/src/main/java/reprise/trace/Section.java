package reprise.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32;
import reprise.storage.BadInputException;
import reprise.storage.ByteReader;
import reprise.storage.DamagedFileException;
import reprise.storage.FormatVersion;

/** The header of one stream of one rank, and where its body lies. See docs/formats.md. */
record Section(Path path, ByteBuffer header, long bodyAt) {
  private static final int HEADER_SIZE = 48;
  private static final ByteBuffer MAGIC = ByteBuffer.wrap("RPRTRACE".getBytes(US_ASCII));
  private static final int CHECKSUM_AT = 20;
  private static final int LARGEST_BODY = Integer.MAX_VALUE - 16;

  static Section at(Path path, RandomAccessFile file, long at) throws IOException {
    if (file.length() - at < HEADER_SIZE) {
      throw new DamagedFileException(path, "it ends too early");
    }
    var section =
        new Section(
            path,
            ByteBuffer.wrap(read(file, at, HEADER_SIZE)).order(ByteOrder.LITTLE_ENDIAN),
            at + HEADER_SIZE);
    if (!section.header.slice(0, MAGIC.limit()).equals(MAGIC)) {
      throw new DamagedFileException(path, "there is no trace header at byte " + at);
    }
    FormatVersion.require(path, Short.toUnsignedInt(section.header.getShort(8)), TraceFile.FORMAT);
    if (section.length() < 0 || section.length() > file.length() - section.bodyAt) {
      throw new DamagedFileException(path, "it ends too early");
    }
    if (section.length() > LARGEST_BODY) {
      throw new BadInputException(path + ": one rank's trace is larger than the limit of 2 GiB");
    }
    return section;
  }

  /** Why tracing stopped before the program did. */
  Optional<Gap.Reason> cut() {
    return switch (header.getShort(10)) {
      case 1 -> Optional.empty();
      case 2 -> Optional.of(Gap.Reason.AT_SIZE_LIMIT);
      default -> Optional.of(Gap.Reason.OUT_OF_ROOM);
    };
  }

  int rank() {
    return header.getInt(12);
  }

  int worldSize() {
    return header.getInt(16);
  }

  long length() {
    return header.getLong(24);
  }

  long epochNanos() {
    return header.getLong(32);
  }

  int stream() {
    return header.getInt(40);
  }

  /** The site of the latest call, or -1. */
  int latestSite() {
    return (header.getInt(44) >>> 1) - 1;
  }

  boolean isInsideCall() {
    return (header.getInt(44) & 1) != 0;
  }

  /** For a stream that was never closed, and so has no checksum. */
  ByteReader uncheckedBody(RandomAccessFile file) throws IOException {
    return new ByteReader(path, read(file, bodyAt, (int) length()));
  }

  ByteReader body(RandomAccessFile file) throws IOException {
    byte[] body = read(file, bodyAt, (int) length());
    var crc = new CRC32();
    crc.update(body);
    crc.update(
        ByteBuffer.allocate(HEADER_SIZE).put(0, header, 0, HEADER_SIZE).putInt(CHECKSUM_AT, 0));
    if ((int) crc.getValue() != header.getInt(CHECKSUM_AT)) {
      throw new DamagedFileException(path, "the checksum of rank " + rank() + " is wrong");
    }
    return new ByteReader(path, body);
  }

  private static byte[] read(RandomAccessFile file, long at, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(at);
    file.readFully(bytes);
    return bytes;
  }
}
