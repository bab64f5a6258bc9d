package reprise.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;
import reprise.storage.BadInputException;
import reprise.storage.ByteReader;
import reprise.storage.DamagedFileException;
import reprise.storage.FormatVersion;

/** A run's trace: one section for each rank, in any order. See docs/formats.md. */
public final class TraceFile implements Closeable {
  public static final int FORMAT = 1;

  private static final long MAGIC =
      ByteBuffer.wrap("RPRTRACE".getBytes(US_ASCII)).order(ByteOrder.LITTLE_ENDIAN).getLong();
  private static final int HEADER_SIZE = 40;
  private static final int VERSION_AT = 8;
  private static final int STATE_AT = 10;
  private static final int RANK_AT = 12;
  private static final int WORLD_SIZE_AT = 16;
  private static final int CHECKSUM_AT = 20;
  private static final int BODY_LENGTH_AT = 24;
  private static final int CLOSED = 1;
  private static final int LARGEST_BODY = Integer.MAX_VALUE - 16;

  private record Section(ByteBuffer header, long bodyAt) {}

  private final Path path;
  private final RandomAccessFile file;
  private final Map<Integer, Section> sections = new HashMap<>();

  private TraceFile(Path path) throws IOException {
    this.path = path;
    this.file = new RandomAccessFile(path.toFile(), "r");
  }

  public static TraceFile open(Path path) throws IOException {
    var trace = new TraceFile(path);
    try {
      trace.findSections();
      return trace;
    } catch (IOException | RuntimeException e) {
      trace.close();
      throw e;
    }
  }

  public int ranks() {
    return sections.size();
  }

  public void read(int rank, RankListener listener) throws IOException {
    Section section = requireNonNull(sections.get(rank));
    ByteBuffer header = section.header();
    byte[] body = bytesAt(section.bodyAt(), (int) header.getLong(BODY_LENGTH_AT));
    var crc = new CRC32();
    crc.update(body);
    crc.update(
        ByteBuffer.allocate(HEADER_SIZE).put(0, header, 0, HEADER_SIZE).putInt(CHECKSUM_AT, 0));
    if ((int) crc.getValue() != header.getInt(CHECKSUM_AT)) {
      throw new DamagedFileException(path, "the checksum of rank " + rank + " is wrong");
    }
    new RankDecoder(new ByteReader(path, body), ranks(), listener).decode();
    if (header.getShort(STATE_AT) != CLOSED) {
      listener.gap(new Gap(Gap.Reason.CUT_SHORT, ""));
    }
  }

  private void findSections() throws IOException {
    long size = file.length();
    long at = 0;
    do {
      ByteBuffer header = headerAt(at, size);
      long length = header.getLong(BODY_LENGTH_AT);
      at += HEADER_SIZE;
      if (length < 0 || length > size - at) {
        throw new DamagedFileException(path, "it ends too early");
      }
      if (length > LARGEST_BODY) {
        throw new BadInputException(path + ": one rank's trace is larger than the limit of 2 GiB");
      }
      if (sections.put(header.getInt(RANK_AT), new Section(header, at)) != null) {
        throw new DamagedFileException(path, "it holds a rank twice");
      }
      at += length;
    } while (at < size);

    for (int rank = 0; rank < ranks(); rank++) {
      Section section = sections.get(rank);
      if (section == null || section.header().getInt(WORLD_SIZE_AT) != ranks()) {
        throw new DamagedFileException(path, "it does not hold every rank of one world");
      }
    }
  }

  private ByteBuffer headerAt(long at, long size) throws IOException {
    if (size - at < HEADER_SIZE) {
      throw new DamagedFileException(path, "it ends too early");
    }
    ByteBuffer header = ByteBuffer.wrap(bytesAt(at, HEADER_SIZE)).order(ByteOrder.LITTLE_ENDIAN);
    if (header.getLong(0) != MAGIC) {
      throw new DamagedFileException(path, "there is no trace header at byte " + at);
    }
    FormatVersion.require(path, Short.toUnsignedInt(header.getShort(VERSION_AT)), FORMAT);
    return header;
  }

  private byte[] bytesAt(long at, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(at);
    file.readFully(bytes);
    return bytes;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
