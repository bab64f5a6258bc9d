package reprise.site;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;

/** Reprise's folders under the XDG Base Directory specification. */
public final class UserFolders {
  private UserFolders() {}

  public static Path config() {
    return folder("XDG_CONFIG_HOME", ".config");
  }

  public static Path cache() {
    return folder("XDG_CACHE_HOME", ".cache");
  }

  /** The specification says to ignore a relative path. */
  private static Path folder(String variable, String underHome) {
    String given = requireNonNullElse(System.getenv(variable), "");
    String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
    return (given.startsWith("/") ? Path.of(given) : Path.of(home, underHome)).resolve("reprise");
  }
}
