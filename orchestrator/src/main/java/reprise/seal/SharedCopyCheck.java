package reprise.seal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.directory.SharedCopies;
import reprise.files.RawNames;

/** What a run's use of shared copies says about it. recorder/shared_copies.h explains them. */
final class SharedCopyCheck {
  // A delay counts from this length on, if it is also this part of the run.
  private static final long SHORTEST_DELAY_NANOS = 1_000_000_000;
  private static final int DELAYS_IN_A_RUN = 10;

  /** One that the run had: its name in the store, and the path that it was copied from. */
  private record Copy(String name, String source) {
    static @Nullable Copy markedBy(String mark) {
      String text = Names.linkText(mark);
      return text == null
          ? null
          : new Copy(text.substring(0, text.indexOf('/')), text.substring(text.indexOf('/')));
    }

    /** The name starts with the size, time and mode that it was made with. */
    boolean isIntact(Stamp now) {
      String[] fields = name.split("(?<=[0-9])-", -1);
      var made =
          new Stamp(
              Long.parseLong(fields[0]), Long.parseLong(fields[1]), Integer.parseInt(fields[2], 8));
      return now.isCopyOf(made) && (now.mode() & 07777) == made.mode();
    }
  }

  private final Usage usage;
  private final RunPlaces places;

  SharedCopyCheck(Usage usage) {
    this.usage = usage;
    places = usage.places;
  }

  private List<String> keysOfMarks(String kind) {
    String start = places.mark(kind, "");
    List<String> keys = new ArrayList<>();
    for (String entry : usage.entries) {
      if (entry.startsWith(start)) {
        keys.add(entry.substring(start.length()));
      }
    }
    return keys;
  }

  private String pathOf(Copy copy) {
    return places.results() + "/" + SharedCopies.FOLDER + "/" + copy.name();
  }

  private Path signOfRetirement(Copy copy) {
    return Path.of(pathOf(copy) + ".retired");
  }

  /** Retires those that are damaged. Returns the source of one that the run had and is retired. */
  @Nullable String retireDamaged() throws IOException {
    String retired = null;
    for (String inode : keysOfMarks("shared")) {
      Copy copy = Copy.markedBy(places.mark("shared", inode));
      if (copy == null) {
        continue;
      }
      FileStatus now = FileStatus.of(pathOf(copy));
      // All that a static program does is unseen, and it may have set the time back after writing.
      if (now != null
          && Long.toHexString(now.inode()).equals(inode)
          && (!copy.isIntact(now.stamp()) || (usage.hasStaticProgram && !hasBytesOfSource(copy)))) {
        retire(copy);
      }
      retired = Files.exists(signOfRetirement(copy)) ? copy.source() : retired;
    }
    return retired;
  }

  private boolean hasBytesOfSource(Copy copy) {
    try {
      return Files.mismatch(Path.of(pathOf(copy)), RawNames.path(copy.source())) < 0;
    } catch (IOException e) {
      return false;
    }
  }

  /** The sign comes first, so that nobody makes the copy again. */
  private void retire(Copy copy) throws IOException {
    try {
      Files.write(signOfRetirement(copy), new byte[0]);
    } finally {
      Names.remove(pathOf(copy));
    }
  }

  /** Whether making copies has taken so much of the run that its time says nothing. */
  boolean hasDelayedRun() {
    long nowNanos = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    long delay = 0;
    for (String key : keysOfMarks("copying")) {
      FileStatus start = FileStatus.ofLink(places.mark("copying", key));
      FileStatus end = FileStatus.ofLink(places.mark("copied", key));
      if (start != null && start.stamp().modifiedNanos() >= usage.beganNanos) {
        delay +=
            (end == null ? nowNanos : end.stamp().modifiedNanos()) - start.stamp().modifiedNanos();
      }
    }
    return delay >= SHORTEST_DELAY_NANOS && delay * DELAYS_IN_A_RUN > nowNanos - usage.beganNanos;
  }

  private @Nullable Copy copyThatIs(FileStatus file) {
    return file.stamp().isFile() && file.links() > 1
        ? Copy.markedBy(places.mark("shared", Long.toHexString(file.inode())))
        : null;
  }

  boolean isShared(FileStatus file) {
    return copyThatIs(file) != null;
  }

  /** Returns its source, if it is a shared copy. */
  @Nullable String retireIfShared(FileStatus file) throws IOException {
    Copy copy = copyThatIs(file);
    if (copy == null) {
      return null;
    }
    retire(copy);
    return copy.source();
  }
}
