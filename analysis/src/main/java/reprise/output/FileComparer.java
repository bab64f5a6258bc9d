package reprise.output;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import reprise.arrays.ArrayFile;
import reprise.arrays.ArrayFormat;

/**
 * Compares one file of two runs, whose bytes differ, in the way that its content calls for.
 *
 * @param firstPosition that of its first line, since a stream has a file for each printer
 */
record FileComparer(
    String name, OutputComparer criteria, LineMask mask, Pairing pairing, long firstPosition) {
  /** Lines in any order are held in memory. Larger streams are compared in order. */
  private static final long LARGEST_IN_ANY_ORDER = 32 << 20;

  void compare(Path fileA, Path fileB, boolean isInOrder) throws IOException {
    String attempt = "it cannot be read";
    try (var a = new Content(fileA);
        var b = new Content(fileB)) {
      Optional<OwnFormat> own = ownFormat(true);
      if (own.isEmpty()) {
        attempt = a.isPacked() || b.isPacked() ? "it cannot be read as gzip" : attempt;
        Optional<ArrayFormat> formatA = a.format();
        Optional<ArrayFormat> formatB = b.format();
        if (formatA.isPresent() || formatB.isPresent()) {
          ArrayFormat format = formatA.or(() -> formatB).orElseThrow();
          attempt = "it cannot be read as " + format.title();
          compareArrays(a, format, b, formatB.orElse(format));
          return;
        }
        if (a.isText() && b.isText()) {
          boolean fits = Math.max(Files.size(fileA), Files.size(fileB)) <= LARGEST_IN_ANY_ORDER;
          compareText(a, b, isInOrder || !fits || a.isPacked() || b.isPacked());
          return;
        }
        own = ownFormat(false);
      }
      if (own.isPresent()) {
        attempt = "compare_with gave no answer";
        own.get().compare(fileA, fileB).ifPresent(how -> pairing.add(Difference.ofFile(name, how)));
      } else {
        new ByteComparer(name, a::open, b::open, pairing)
            .compare(a.isPacked() || b.isPacked() ? "unpacked, " : "");
      }
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      // A damaged header can ask a reader for anything, also for more memory than there is.
      new ByteComparer(
              name, () -> Files.newInputStream(fileA), () -> Files.newInputStream(fileB), pairing)
          .compare(attempt + " (" + reasonOf(e) + "), so its bytes were compared: ");
    }
  }

  private Optional<OwnFormat> ownFormat(boolean isKnown) {
    return criteria.ownFormats().stream()
        .filter(format -> format.claims(name, isKnown))
        .findFirst();
  }

  private void compareArrays(Content a, ArrayFormat formatA, Content b, ArrayFormat formatB)
      throws IOException {
    try (ArrayFile inA = a.openAs(formatA);
        ArrayFile inB = b.openAs(formatB)) {
      new ArrayComparer(name, criteria.named(), mask, pairing).compare(inA, inB);
    }
  }

  private void compareText(Content a, Content b, boolean isInOrder) throws IOException {
    var tally = new LineTally(name, pairing);
    try (InputStream inA = a.open();
        InputStream inB = b.open()) {
      if (isInOrder) {
        new TextComparer(name, mask, tally)
            .compare(new LineReader(inA, firstPosition), new LineReader(inB, firstPosition));
      } else {
        new AnyOrderComparer(name, mask, tally, pairing.stamps())
            .compare(inA.readAllBytes(), inB.readAllBytes(), firstPosition);
      }
    }
    tally.report();
  }

  private static String reasonOf(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof IOException)) {
      cause = cause.getCause();
    }
    return requireNonNullElse(cause.getMessage(), "it is damaged").lines().findFirst().orElse("");
  }
}
