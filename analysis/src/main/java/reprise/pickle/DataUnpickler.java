package reprise.pickle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.razorvine.pickle.Opcodes;
import net.razorvine.pickle.PickleException;
import net.razorvine.pickle.Unpickler;
import reprise.files.BadInputException;

/**
 * Reads a Python pickle as data. It knows NumPy's arrays and numbers, and calls nothing that the
 * file names.
 */
final class DataUnpickler extends Unpickler {
  private static final long LARGEST_FILE = 1 << 30;

  static {
    for (String numpy : List.of("numpy.core", "numpy._core")) {
      registerConstructor(
          numpy + ".multiarray", "_reconstruct", arguments -> new NumpyObject(arguments));
      registerConstructor(numpy + ".multiarray", "scalar", arguments -> new NumpyObject(arguments));
      registerConstructor(
          numpy + ".numeric", "_frombuffer", arguments -> new NumpyObject(arguments));
    }
    registerConstructor("numpy", "dtype", arguments -> new NumpyObject(arguments));
    // Protocol 2 has no bytes, and writes them as text to be encoded.
    registerConstructor(
        "_codecs", "encode", arguments -> ((String) arguments[0]).getBytes(ISO_8859_1));
  }

  private final ByteBuffer bytes;
  private final ByteArrayInputStream in;

  private DataUnpickler(byte[] content) {
    bytes = ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN);
    in = new ByteArrayInputStream(content);
  }

  /** Throws what the library throws at a damaged file, which can be any unchecked exception. */
  static Object read(Path file) throws IOException {
    if (Files.size(file) > LARGEST_FILE) {
      throw new BadInputException(file + " is larger than the limit of 1 GiB");
    }
    var unpickler = new DataUnpickler(Files.readAllBytes(file));
    return unpickler.load(unpickler.in);
  }

  /** The library allocates whatever length a file claims. */
  @Override
  protected Object dispatch(short opcode) throws IOException {
    int at = bytes.limit() - in.available();
    long length =
        switch (opcode) {
          case Opcodes.BINBYTES, Opcodes.BINUNICODE, Opcodes.BINSTRING, Opcodes.LONG4 ->
              bytes.getInt(at);
          case Opcodes.BINBYTES8, Opcodes.BINUNICODE8, Opcodes.BYTEARRAY8 -> bytes.getLong(at);
          default -> 0;
        };
    if (length < 0 || length > in.available()) {
      throw new PickleException("it ends too early");
    }
    return super.dispatch(opcode);
  }
}
