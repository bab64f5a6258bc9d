package reprise.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32;
import reprise.files.BadInputException;
import reprise.files.ByteReader;
import reprise.files.DamagedFileException;
import reprise.files.FormatVersion;
import reprise.model.Gap;

/** The header of one stream of one rank, and where its body lies. See docs/formats.md. */
record Section(Path path, Dialect dialect, ByteBuffer header, long bodyAt) {
  private static final int LARGEST_HEADER = 64;
  private static final ByteBuffer MAGIC = ByteBuffer.wrap("RPRTRACE".getBytes(US_ASCII));
  private static final int CHECKSUM_AT = 20;
  private static final int LARGEST_BODY = Integer.MAX_VALUE - 16;
  private static final int OPEN = 0;
  private static final int CLOSED = 1;
  private static final int AT_LIMIT = 2;

  static Section at(Path path, RandomAccessFile file, long at) throws IOException {
    ByteBuffer header =
        ByteBuffer.wrap(
                Arrays.copyOf(
                    read(file, at, (int) Math.min(LARGEST_HEADER, file.length() - at)),
                    LARGEST_HEADER))
            .order(ByteOrder.LITTLE_ENDIAN);
    if (!header.slice(0, MAGIC.limit()).equals(MAGIC)) {
      throw new DamagedFileException(path, "there is no trace header at byte " + at);
    }
    int version = Short.toUnsignedInt(header.getShort(8));
    FormatVersion.require(path, version, Dialect.NEWEST);
    Dialect dialect = Dialect.of(version);
    Arrays.fill(header.array(), dialect.headerBytes(), LARGEST_HEADER, (byte) 0);

    var section = new Section(path, dialect, header, at + dialect.headerBytes());
    if (section.length() < 0 || section.length() > file.length() - section.bodyAt) {
      throw new DamagedFileException(path, "it ends too early");
    }
    if (section.length() > LARGEST_BODY) {
      throw new BadInputException(path + ": one rank's trace is larger than the limit of 2 GiB");
    }
    return section;
  }

  /** Whether the rank never came to the end of {@code MPI_Finalize}. */
  boolean isOpen() {
    return header.getShort(10) == OPEN;
  }

  /** Why the stream ends before a finished program would. */
  Optional<Gap.Reason> cut() {
    return switch (header.getShort(10)) {
      case OPEN -> Optional.of(Gap.Reason.UNFINISHED);
      case CLOSED -> Optional.empty();
      case AT_LIMIT -> Optional.of(Gap.Reason.AT_SIZE_LIMIT);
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

  /** Those that no record has counted yet. */
  long pollsInBurst() {
    return header.getLong(56);
  }

  /** What the call that never returned was waiting for. */
  ByteReader pending() throws IOException {
    try (var file = new RandomAccessFile(path.toFile(), "r")) {
      long at = bodyAt + length();
      return new ByteReader(
          path, read(file, at, (int) Math.max(0, Math.min(header.getInt(48), file.length() - at))));
    }
  }

  /** An open stream has no checksum yet. */
  ByteReader body(RandomAccessFile file, boolean mayBeOpen) throws IOException {
    byte[] body = read(file, bodyAt, (int) length());
    var crc = new CRC32();
    crc.update(body);
    crc.update(
        ByteBuffer.allocate(dialect.headerBytes())
            .put(0, header, 0, dialect.headerBytes())
            .putInt(CHECKSUM_AT, 0));
    if (!(mayBeOpen && isOpen()) && (int) crc.getValue() != header.getInt(CHECKSUM_AT)) {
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
