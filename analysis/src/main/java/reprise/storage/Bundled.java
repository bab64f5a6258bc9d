package reprise.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The templates, scripts and C sources that travel in the jar. */
public final class Bundled {
  private Bundled() {}

  public static String text(String name) {
    try (InputStream in = Bundled.class.getResourceAsStream("/reprise/" + name)) {
      return new String(requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
