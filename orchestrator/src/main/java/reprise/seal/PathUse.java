package reprise.seal;

import reprise.seal.Note.Kind;

/** What all processes of a run did with one path. */
final class PathUse {
  static final int ANY_READ =
      Kind.setOf(Kind.READ, Kind.READ_BY_SHELL, Kind.PROGRAM, Kind.STATIC_PROGRAM, Kind.LIBRARY);
  static final int READ_OR_LISTED = ANY_READ | Kind.LISTED.bit();
  static final int ANY_WRITE = Kind.setOf(Kind.WRITABLE, Kind.REPLACED, Kind.TOUCHED);
  static final int ANY_LOOK = Kind.setOf(Kind.PRESENT, Kind.MEASURED, Kind.TESTED);

  /** Each of these comes with a note of another kind. */
  static final int ANY_DETAIL =
      Kind.setOf(Kind.END, Kind.UPDATED, Kind.MOVED_HERE, Kind.REMOVED, Kind.MADE_UP);

  final String path;

  /** As the first note of any kind found it, as the first read or listing did, and as given. */
  final Stamp first;

  Stamp firstRead = Stamp.NONE;
  Stamp provided = Stamp.NONE;

  /** Its least size before a write, with the hash of the bytes before that in place of a time. */
  Stamp end = Stamp.NONE;

  boolean wasReadInTwoVersions;

  /** By a node or in a container whose files may not be visible here. */
  boolean isWrittenFromAfar;

  private int kinds;

  /** Those that met what was there at the start, and not what the run had put in its place. */
  private int kindsOnOriginal;

  PathUse(String path, Stamp first) {
    this.path = path;
    this.first = first;
  }

  void add(Kind kind, Stamp noted, boolean isFromHere) {
    if ((kind.bit() & READ_OR_LISTED) != 0) {
      if (!hasAny(READ_OR_LISTED)) {
        firstRead = noted;
      }
      wasReadInTwoVersions |= !noted.isSameVersionAs(firstRead);
    }
    if (kind == Kind.PROVIDED) {
      provided = noted;
    }
    if (kind == Kind.END && (!has(kind) || noted.size() < end.size())) {
      end = noted;
    }
    isWrittenFromAfar |= !isFromHere && kind == Kind.REPLACED;
    // Notes have an order only within a node, and a call that was to replace a file may have
    // failed. So whatever finds the file as it was given has met the original too.
    if (!has(Kind.REPLACED) || (has(Kind.PROVIDED) && noted.isCopyOf(provided))) {
      kindsOnOriginal |= kind.bit();
    }
    kinds |= kind.bit();
  }

  boolean has(Kind kind) {
    return hasAny(kind.bit());
  }

  boolean hasAny(int set) {
    return (kinds & set) != 0;
  }

  boolean metOriginal(Kind kind) {
    return metOriginalByAny(kind.bit());
  }

  boolean metOriginalByAny(int set) {
    return (kindsOnOriginal & set) != 0;
  }
}
