package reprise.seal;

/**
 * What tells one version of a file from another.
 *
 * @param size -1 if there was no file
 * @param mode with the file's type, as stat(2) has it
 */
record Stamp(long size, long modifiedNanos, int mode) {
  static final Stamp NONE = new Stamp(0, 0, 0);

  private static final int TYPE = 0170000;

  /** Some file systems round a copy's time down, by up to this. */
  private static final long COARSEST_NANOS = 2_000_000_000L;

  boolean isFile() {
    return (mode & TYPE) == 0100000;
  }

  boolean isFolder() {
    return (mode & TYPE) == 0040000;
  }

  boolean isLink() {
    return (mode & TYPE) == 0120000;
  }

  boolean hasTypeOf(Stamp other) {
    return (mode & TYPE) == (other.mode & TYPE);
  }

  int permissions() {
    return mode & 0777;
  }

  boolean isSameVersionAs(Stamp other) {
    return size == other.size && modifiedNanos == other.modifiedNanos;
  }

  boolean isCopyOf(Stamp original) {
    return size == original.size
        && modifiedNanos <= original.modifiedNanos
        && original.modifiedNanos - modifiedNanos < COARSEST_NANOS;
  }
}
