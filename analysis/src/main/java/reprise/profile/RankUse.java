package reprise.profile;

import java.util.HashMap;
import java.util.Map;
import reprise.trace.Cursor;
import reprise.trace.Operation;

/** One rank's calls, bytes and time in each MPI function. */
public final class RankUse {
  private final Map<String, Totals> byFunction = new HashMap<>();

  /** One function's totals, which its call sites keep at hand. */
  public static final class Totals {
    private final long[] use = new long[3];

    /** Received bytes count under the call that completes the receive. */
    public void add(Cursor at) {
      Operation operation = at.operation();
      if (operation == Operation.SEND
          || operation == Operation.RECEIVED
          || operation == Operation.COLLECTIVE) {
        use[ProfileTotals.BYTES] += at.bytes();
      }
      if (at.startsCall()) {
        addCalls(1, at.end() - at.start());
      }
    }

    public void addCalls(long calls, long nanoseconds) {
      use[ProfileTotals.CALLS] += calls;
      use[ProfileTotals.NANOSECONDS] += nanoseconds;
    }

    long[] quantities() {
      return use;
    }
  }

  public Totals of(String function) {
    return byFunction.computeIfAbsent(function, unused -> new Totals());
  }

  Map<String, Totals> byFunction() {
    return byFunction;
  }
}
