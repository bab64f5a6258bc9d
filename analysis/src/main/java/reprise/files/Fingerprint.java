package reprise.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** SHA-256 digests, and the shorter names that stored things take from their content. */
public final class Fingerprint {
  private static final int NAME_LENGTH = 20;

  private Fingerprint() {}

  /** A name for a sequence of values. Each is preceded by its length, so that none run together. */
  public static String of(Object... values) {
    return ofAll(Arrays.asList(values));
  }

  public static String ofAll(Collection<?> values) {
    MessageDigest digest = sha256();
    for (Object value : values) {
      String text = value.toString();
      digest.update((text.length() + ":" + text).getBytes(UTF_8));
    }
    return HexFormat.of().formatHex(digest.digest()).substring(0, NAME_LENGTH);
  }

  public static String ofMap(Map<String, ?> values) {
    return ofAll(
        new TreeMap<>(values)
            .entrySet().stream()
                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                .toList());
  }

  /** What {@code sha256sum} prints for this text. */
  public static String sha256(String text) {
    return HexFormat.of().formatHex(sha256().digest(text.getBytes(UTF_8)));
  }

  public static String sha256(Path file) throws IOException {
    try (var in = new DigestInputStream(Files.newInputStream(file), sha256())) {
      in.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(in.getMessageDigest().digest());
    }
  }

  /** Of some of a file's bytes, as far as it has them. */
  public static String sha256OfPart(Path file, long start, long bytes) throws IOException {
    MessageDigest digest = sha256();
    try (FileChannel channel = FileChannel.open(file);
        var out =
            Channels.newChannel(new DigestOutputStream(OutputStream.nullOutputStream(), digest))) {
      for (long at = start; at < Math.min(start + bytes, channel.size()); ) {
        at += channel.transferTo(at, start + bytes - at, out);
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }
}
