package reprise.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads text that other programs wrote, in which a stray byte must not be an error. */
public final class TextFiles {
  private TextFiles() {}

  public static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
