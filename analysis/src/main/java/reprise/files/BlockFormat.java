package reprise.files;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;

/** A binary file format: a name, a version, then blocks that each carry a length and a checksum. */
public record BlockFormat(String magic, int version) {
  public Output create(Path file) throws IOException {
    var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
    out.writeBytes(magic);
    out.writeInt(version);
    return new Output(out);
  }

  public Input open(Path file) throws IOException {
    var input = new Input(file);
    try {
      if (!magic.equals(new String(input.take(magic.length()), US_ASCII))) {
        throw new DamagedFileException(file, "it does not start with " + magic);
      }
      input.version = input.takeInt();
      FormatVersion.require(file, input.version, version);
      return input;
    } catch (IOException | RuntimeException e) {
      input.close();
      throw e;
    }
  }

  /** Whether the file starts as one of this format does. */
  public boolean isFormatOf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return magic.equals(new String(in.readNBytes(magic.length()), US_ASCII));
    }
  }

  /** The room that a block takes in a file. */
  public static long bytesFor(ByteWriter content) {
    return content.size() + 2L * Integer.BYTES;
  }

  private static int checksum(byte[] block) {
    var crc = new CRC32();
    crc.update(block);
    return (int) crc.getValue();
  }

  /** A file being written. */
  public static final class Output implements Closeable {
    private final DataOutputStream out;

    private Output(DataOutputStream out) {
      this.out = out;
    }

    public void append(ByteWriter content) throws IOException {
      byte[] block = content.toArray();
      out.writeInt(block.length);
      out.write(block);
      out.writeInt(checksum(block));
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }

  /** A file being read. */
  public static final class Input implements Closeable {
    private final Path file;
    private final InputStream in;
    private long remaining;
    private int version;

    private Input(Path file) throws IOException {
      this.file = file;
      this.remaining = Files.size(file);
      this.in = new BufferedInputStream(Files.newInputStream(file));
    }

    public ByteReader next() throws IOException {
      byte[] block = take(takeInt());
      if (takeInt() != checksum(block)) {
        throw new DamagedFileException(file, "its checksum is wrong");
      }
      return new ByteReader(file, block);
    }

    /** Passes over a block without reading it. */
    public void skip() throws IOException {
      long length = takeInt() + (long) Integer.BYTES;
      claim(length);
      in.skipNBytes(length);
    }

    public int version() {
      return version;
    }

    public long remainingBytes() {
      return remaining;
    }

    private int takeInt() throws IOException {
      return ByteBuffer.wrap(take(Integer.BYTES)).getInt();
    }

    private void claim(long length) throws DamagedFileException {
      if (length < 0 || length > remaining) {
        throw new DamagedFileException(file, "it ends too early");
      }
      remaining -= length;
    }

    private byte[] take(int length) throws IOException {
      claim(length);
      byte[] taken = new byte[length];
      in.readNBytes(taken, 0, length);
      return taken;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
