package reprise.graph;

import java.util.function.IntToLongFunction;

/** Binary search among values that may repeat. */
public final class Sorted {
  private Sorted() {}

  /**
   * The first index from {@code from} whose value is at least {@code least}, or else {@code to}.
   */
  public static int firstAtLeast(int from, int to, IntToLongFunction values, long least) {
    int low = from;
    for (int high = to; low < high; ) {
      int middle = (low + high) >>> 1;
      if (values.applyAsLong(middle) < least) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
