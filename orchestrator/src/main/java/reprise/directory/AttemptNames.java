package reprise.directory;

import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicInteger;
import reprise.process.ThisHost;

/**
 * Names the folder of an attempt by its runner's host and process. All names have one length, so
 * that a program that wraps its folder's path wraps it alike.
 */
public final class AttemptNames {
  /** In a cell's folder. */
  public static final String FOLDER = "attempts";

  private static final String HOST = HexFormat.of().toHexDigits(ThisHost.NAME.hashCode());
  private static final String RUNNER =
      HOST + HexFormat.of().toHexDigits((int) ProcessHandle.current().pid());
  private static final AtomicInteger MADE = new AtomicInteger();

  private AttemptNames() {}

  /** An earlier process with the same id may have left a folder of that name. */
  public static String next() {
    return RUNNER + "-" + HexFormat.of().toHexDigits(MADE.incrementAndGet()).substring(2);
  }

  /** Whether its runner is known to have been killed. */
  public static boolean isAbandoned(String name) {
    return name.matches(HOST + "\\p{XDigit}{8}-.*")
        && ProcessHandle.of(HexFormat.fromHexDigits(name, 8, 16)).isEmpty();
  }
}
