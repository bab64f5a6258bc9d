package reprise.trace;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;

/**
 * Communication that a trace does not show.
 *
 * @param calls how often each MPI function was called in that way, if the gap comes from calls
 */
public record Gap(Reason reason, Map<String, Long> calls) {
  /** Why something is missing. The order is that of the stored formats. */
  public enum Reason {
    ONE_SIDED(true, "one-sided communication is not traced"),
    SHARED_FILE_POINTER(true, "accesses through a shared file pointer are not traced"),
    OTHER_WORLD(true, "spawned and connected programs are not traced"),
    UNKNOWN_COMMUNICATOR(true, "communicators that reach outside the world are not traced"),
    MPI_4(true, "MPI-4's large-count, partitioned and persistent collective calls are not traced"),
    FAILED_CALL(true, "an MPI call returned an error, so what it did is not known"),
    AT_SIZE_LIMIT(false, "tracing stopped at max_trace_size"),
    OUT_OF_ROOM(false, "tracing stopped because a disk or memory was full"),
    CONCURRENT_THREADS(
        true,
        "threads used one envelope at the same time, so which message met which receive is"
            + " ambiguous"),
    UNMATCHED_RECEIVE(true, "a message was received whose send is not in the trace"),
    UNRESOLVED_WILDCARD(
        true, "a wildcard receive was never completed, so what it took is not known");

    private final boolean differencesAreReal;
    private final String explanation;

    Reason(boolean differencesAreReal, String explanation) {
      this.differencesAreReal = differencesAreReal;
      this.explanation = explanation;
    }

    /** Whether two traces with this gap can differ only if the runs did. */
    public boolean differencesAreReal() {
      return differencesAreReal;
    }
  }

  public static Gap of(Reason reason) {
    return new Gap(reason, Map.of());
  }

  public Gap plus(Gap other) {
    Map<String, Long> sum = new TreeMap<>(calls);
    other.calls.forEach((function, count) -> sum.merge(function, count, Long::sum));
    return new Gap(reason, sum);
  }

  public String describe() {
    String counts =
        new TreeMap<>(calls)
            .entrySet().stream()
                .map(function -> function.getValue() + " × " + function.getKey())
                .collect(joining(", "));
    return reason.explanation + (calls.isEmpty() ? "" : " (" + counts + " in a run)");
  }
}
