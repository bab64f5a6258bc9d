package reprise.files;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** Deflates the blocks of the binary formats. */
public final class Compression {
  private Compression() {}

  /** For content that repeats itself. A better level would save a fifth, and take twice as long. */
  public static byte[] deflate(ByteWriter content) {
    return deflate(content, Deflater.DEFAULT_STRATEGY);
  }

  /** For measured values, in which a search for repetitions would only take time. */
  public static byte[] deflateNoise(ByteWriter content) {
    return deflate(content, Deflater.HUFFMAN_ONLY);
  }

  private static byte[] deflate(ByteWriter content, int strategy) {
    var deflater = new Deflater(Deflater.BEST_SPEED);
    deflater.setStrategy(strategy);
    var packed = new ByteArrayOutputStream();
    try (var out = new DeflaterOutputStream(packed, deflater, 1 << 13)) {
      content.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
    return packed.toByteArray();
  }

  static byte[] inflate(byte[] packed) throws IOException {
    try (var in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
      return in.readAllBytes();
    }
  }
}
