package reprise.pickle;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A NumPy array, number or type, as the arguments and the state that a pickle gives for it. */
public final class NumpyObject {
  private final Object[] arguments;
  private Object[] state = {};

  NumpyObject(Object[] arguments) {
    this.arguments = arguments.clone();
  }

  /** Called by the unpickler, under Python's name for it. */
  @SuppressWarnings("IdentifierName")
  public void __setstate__(Object[] given) {
    state = given.clone();
  }

  /** Protocol 5 passes an array's content as an argument, and earlier ones as its state. */
  int[] shape() {
    return Arrays.stream((Object[]) (state.length == 0 ? arguments[2] : state[1]))
        .mapToInt(size -> (Integer) size)
        .toArray();
  }

  double[] elements() {
    return state.length == 0
        ? ((NumpyObject) arguments[1]).decode(arguments[0])
        : ((NumpyObject) state[2]).decode(state[4]);
  }

  double scalar() {
    return ((NumpyObject) arguments[0]).decode(arguments[1])[0];
  }

  /** Reads content of this type. */
  private double[] decode(Object content) {
    ByteBuffer bytes =
        ByteBuffer.wrap((byte[]) content)
            .order(">".equals(state[1]) ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    int size = bytes.limit();
    return switch ((String) arguments[0]) {
      case "f8" -> IntStream.range(0, size / 8).mapToDouble(i -> bytes.getDouble(8 * i)).toArray();
      case "f4" -> IntStream.range(0, size / 4).mapToDouble(i -> bytes.getFloat(4 * i)).toArray();
      case "i8" ->
          IntStream.range(0, size / 8).mapToDouble(i -> (double) bytes.getLong(8 * i)).toArray();
      default ->
          throw new IllegalArgumentException(
              "it has numbers of another type than float64, float32 or int64");
    };
  }
}
