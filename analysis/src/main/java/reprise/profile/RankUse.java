package reprise.profile;

import java.util.HashMap;
import java.util.Map;
import reprise.trace.Cursor;
import reprise.trace.Operation;

/** One rank's calls, bytes and time in each MPI function. */
public final class RankUse {
  private final Map<String, long[]> byFunction = new HashMap<>();

  /** Received bytes count under the call that completes the receive. */
  public void add(Cursor at) {
    boolean movesData =
        at.operation() == Operation.SEND
            || at.operation() == Operation.RECEIVED
            || at.operation() == Operation.COLLECTIVE;
    add(
        at.site().function(),
        at.startsCall() ? 1 : 0,
        movesData ? at.bytes() : 0,
        at.startsCall() ? at.end() - at.start() : 0);
  }

  public void add(String function, long calls, long bytes, long nanoseconds) {
    long[] use = byFunction.computeIfAbsent(function, unused -> new long[3]);
    use[ProfileTotals.CALLS] += calls;
    use[ProfileTotals.BYTES] += bytes;
    use[ProfileTotals.NANOSECONDS] += nanoseconds;
  }

  Map<String, long[]> byFunction() {
    return byFunction;
  }
}
