package reprise.seal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reprise.files.RawNames;

/** One thing that a run's process did with a path or a name. See recorder/note_format.h. */
record Note(Kind kind, Stamp stamp, String subject) {
  static final String FILE_PREFIX = "notes-";

  /** The header explains each. */
  enum Kind {
    ABSENT('A'),
    PRESENT('P'),
    MEASURED('N'),
    TESTED('Q'),
    EMPTY('Z'),
    LINK('K'),
    READ('R'),
    READ_BY_SHELL('S'),
    PROGRAM('X'),
    STATIC_PROGRAM('U'),
    LIBRARY('L'),
    LIBRARY_FOLDER('H'),
    LISTED('D'),
    MODULE_FOLDER('I'),
    WRITABLE('W'),
    REPLACED('C'),
    TOUCHED('T'),
    PROVIDED('G'),
    TOO_LARGE('M'),
    END('F'),
    UPDATED('B'),
    MOVED_HERE('J'),
    REMOVED('O'),
    MADE_UP('Y'),
    PROCESS('p'),
    VARIABLE('V'),
    CODE('E');

    private static final @Nullable Kind[] BY_LETTER = new Kind[256];

    static {
      for (Kind kind : values()) {
        BY_LETTER[kind.letter] = kind;
      }
    }

    private final char letter;

    Kind(char letter) {
      this.letter = letter;
    }

    /** A set of kinds has a bit for each. */
    static int setOf(Kind... kinds) {
      int set = 0;
      for (Kind kind : kinds) {
        set |= kind.bit();
      }
      return set;
    }

    int bit() {
      return 1 << ordinal();
    }
  }

  /** A process that could not write a note has taken the file's permissions away. */
  static void readAll(String file, Consumer<Note> visitor) throws IOException {
    Path path = RawNames.path(file);
    if (!Files.getPosixFilePermissions(path).contains(PosixFilePermission.OWNER_READ)) {
      throw new IOException("the run's files could not all be provided, written or recorded");
    }
    byte[] notes = Files.readAllBytes(path);
    for (int start = 0, end = 0; end < notes.length; end++) {
      if (notes[end] == 0) {
        Note note = parse(notes, start, end);
        if (note != null) {
          visitor.accept(note);
        }
        start = end + 1;
      }
    }
  }

  /** A process may have been killed while it wrote. */
  private static @Nullable Note parse(byte[] notes, int start, int end) {
    int subject = start;
    for (int spaces = 0; subject < end && spaces < 4; subject++) {
      spaces += notes[subject] == ' ' ? 1 : 0;
    }
    Kind kind = Kind.BY_LETTER[Byte.toUnsignedInt(notes[start])];
    String[] head = new String(notes, start, subject - start, US_ASCII).split(" ", -1);
    if (kind == null || head.length < 5) {
      return null;
    }
    try {
      return new Note(
          kind,
          new Stamp(Long.parseLong(head[1]), Long.parseLong(head[2]), Integer.parseInt(head[3], 8)),
          RawNames.decode(Arrays.copyOfRange(notes, subject, end)));
    } catch (NumberFormatException e) {
      return null;
    }
  }
}
