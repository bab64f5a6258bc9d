package reprise.trace;

import reprise.files.ByteReader;
import reprise.files.DamagedFileException;

/** The traces of Reprise 0.1.0. A note's head is its type, and its fields follow with no length. */
final class Format1 implements Dialect {
  @Override
  public int headerBytes() {
    return 48;
  }

  @Override
  public int nanosPerTick() {
    return 1;
  }

  @Override
  public boolean recordsChoices() {
    return false;
  }

  @Override
  public Opened open(int head, ByteReader in) throws DamagedFileException {
    Note note =
        switch (head) {
          case 0x10 -> Note.NAME;
          case 0x20 -> Note.SITE;
          case 0x30 -> Note.SKIP;
          case 0x40 -> Note.NEW_THREAD;
          case 0x50 -> Note.FOLDED;
          case 0x60 -> Note.COMMUNICATOR;
          case 0x70 -> Note.RESOLVED;
          case 0x80, 0x90 -> Note.CANCELLED;
          default -> throw in.damaged("there is no record of type " + head);
        };
    return new Opened(note, in);
  }
}
