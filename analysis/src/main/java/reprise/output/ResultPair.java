package reprise.output;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reprise.files.Fingerprint;
import reprise.stamp.Stamp;

/**
 * A result of one run, and the one of another run that it is to be compared with.
 *
 * @param name does not show which run it is; all printers of a stream have the stream's
 * @param ownName as the first run has it, with its stamps
 */
record ResultPair(
    String name, String ownName, Side one, Side other, Lines lines, Set<Stamp> stampsInName) {
  ResultPair(String name, Side one, Side other, Lines lines) {
    this(name, name, one, other, lines, Set.of());
  }

  /** Has a file, or else a digest if the file was not kept, or neither if the run lacks it. */
  record Side(@Nullable Path file, @Nullable String digest) {
    static final Side MISSING = new Side(null, null);

    static Side of(Path file) {
      return new Side(file, null);
    }

    @Nullable String sha256() throws IOException {
      return digest != null || file == null ? digest : Fingerprint.sha256(file);
    }
  }

  boolean isInBoth() {
    return !one.equals(Side.MISSING) && !other.equals(Side.MISSING);
  }

  /** What is known of the lines, if it is text. */
  record Lines(boolean areInOrder, boolean mayBeLaunchers) {
    static final Lines OF_ONE_WRITER = new Lines(true, false);
  }
}
