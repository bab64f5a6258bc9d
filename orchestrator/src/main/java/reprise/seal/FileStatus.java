package reprise.seal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reprise.files.RawNames;

/** What stat(2) says of a path now. */
record FileStatus(Stamp stamp, long changedNanos, long device, long inode, int links) {
  static @Nullable FileStatus of(String path) {
    return read(path);
  }

  /** Of the link itself, if it is one. */
  static @Nullable FileStatus ofLink(String path) {
    return read(path, LinkOption.NOFOLLOW_LINKS);
  }

  private static @Nullable FileStatus read(String path, LinkOption... options) {
    Map<String, Object> fields;
    try {
      fields =
          Files.readAttributes(
              RawNames.path(path), "unix:size,lastModifiedTime,mode,ctime,dev,ino,nlink", options);
    } catch (IOException e) {
      return null;
    }
    return new FileStatus(
        new Stamp(
            number(fields, "size"),
            number(fields, "lastModifiedTime"),
            (int) number(fields, "mode")),
        number(fields, "ctime"),
        number(fields, "dev"),
        number(fields, "ino"),
        (int) number(fields, "nlink"));
  }

  private static long number(Map<String, Object> fields, String name) {
    Object value = requireNonNull(fields.get(name));
    return value instanceof FileTime time
        ? time.to(TimeUnit.NANOSECONDS)
        : ((Number) value).longValue();
  }

  long size() {
    return stamp.size();
  }

  boolean isFolder() {
    return stamp.isFolder();
  }

  boolean has(Stamp version) {
    return stamp.isSameVersionAs(version);
  }

  /** The same under each of the file's names. */
  String identity() {
    return device + " " + inode;
  }
}
