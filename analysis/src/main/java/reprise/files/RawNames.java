package reprise.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * File names as Linux has them, which need not be UTF-8. A stray byte becomes a lone surrogate, as
 * in Python, so that the name leads back to its file. Java takes such bytes only from a URI.
 */
public final class RawNames {
  private static final int ESCAPED = 0xDC00;
  private static final Path ROOT = Path.of("/");

  private RawNames() {}

  public static String decode(byte[] bytes) {
    String plain = new String(bytes, UTF_8);
    if (plain.indexOf('\uFFFD') < 0) {
      return plain;
    }
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (ESCAPED | Byte.toUnsignedInt(in.get())));
    }
    return out.flip().toString();
  }

  public static byte[] encode(String text) {
    if (isAscii(text)) {
      return text.getBytes(UTF_8);
    }
    var bytes = new ByteArrayOutputStream();
    for (int letter : text.codePoints().toArray()) {
      if (letter >> 8 == ESCAPED >> 8) {
        bytes.write(letter);
      } else {
        bytes.writeBytes(Character.toString(letter).getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  /** For an absolute name. */
  public static Path path(String name) {
    if (isAscii(name)) {
      return Path.of(name);
    }
    String escaped = HexFormat.of().withPrefix("%").formatHex(encode(name.substring(1)));
    return Path.of(URI.create("file:///" + escaped.replace("%2f", "/")));
  }

  public static String name(Path path) {
    String plain = path.toString();
    if (isAscii(plain)) {
      return plain;
    }
    // A folder's URI ends in a slash.
    String escaped = ROOT.resolve(path).toUri().getRawPath().replaceFirst("/$", "");
    var bytes = new ByteArrayOutputStream();
    for (int at = path.isAbsolute() ? 0 : 1; at < escaped.length(); ) {
      boolean isEscaped = escaped.charAt(at) == '%';
      bytes.write(
          isEscaped ? HexFormat.fromHexDigits(escaped, at + 1, at + 3) : escaped.charAt(at));
      at += isEscaped ? 3 : 1;
    }
    return decode(bytes.toByteArray());
  }

  private static boolean isAscii(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) > 0x7F) {
        return false;
      }
    }
    return true;
  }
}
