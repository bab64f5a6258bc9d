package reprise.slice;

import java.util.stream.IntStream;

/** Consecutive vertices of each rank. An end is one past the last. */
public record Stretch(int[] starts, int[] ends) {
  public long size() {
    return IntStream.range(0, starts.length).mapToLong(rank -> ends[rank] - starts[rank]).sum();
  }
}
