package reprise.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import reprise.files.DamagedFileException;
import reprise.files.TextFiles;

/** How the traces of a run's several MPI launches are kept apart. See docs/formats.md. */
public final class MpiLaunches {
  private static final byte[] MAGIC = "RPRLAUNC".getBytes(US_ASCII);
  private static final String PROGRAM_FILE = "program";

  private MpiLaunches() {}

  /** What stands before a launch's streams in a finished run's trace. */
  public static byte[] headFor(String program) {
    byte[] name = program.getBytes(UTF_8);
    return ByteBuffer.allocate(MAGIC.length + Integer.BYTES + name.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(MAGIC)
        .putInt(name.length)
        .put(name)
        .array();
  }

  /** Leaves the file at {@code at}. */
  static boolean hasHeadAt(RandomAccessFile file, long at) throws IOException {
    if (file.length() - at < MAGIC.length + Integer.BYTES) {
      return false;
    }
    byte[] start = new byte[MAGIC.length];
    file.seek(at);
    file.readFully(start);
    file.seek(at);
    return Arrays.equals(start, MAGIC);
  }

  /** Reads the head at which the file stands, and returns its program. */
  static String readHead(Path path, RandomAccessFile file) throws IOException {
    file.seek(file.getFilePointer() + MAGIC.length);
    int length = Integer.reverseBytes(file.readInt());
    if (length < 0 || length > file.length() - file.getFilePointer()) {
      throw new DamagedFileException(path, "it ends too early");
    }
    byte[] name = new byte[length];
    file.readFully(name);
    return new String(name, UTF_8);
  }

  /** Where a failed run has the files of a launch. */
  static Path folderOf(int launch, Path traces) {
    return traces.resolve("launch-" + launch);
  }

  static String programIn(Path folder) throws IOException {
    Path file = folder.resolve(PROGRAM_FILE);
    return Files.exists(file) ? TextFiles.read(file).strip() : "";
  }
}
