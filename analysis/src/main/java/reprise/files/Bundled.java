package reprise.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The templates, scripts and C sources that travel in the jar. */
public final class Bundled {
  private Bundled() {}

  public static String text(String name) {
    return resource("/reprise/" + name);
  }

  /** Takes the full path, as for a library's file. */
  public static String resource(String path) {
    try (InputStream in = Bundled.class.getResourceAsStream(path)) {
      return new String(requireNonNull(in, path).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
