package reprise.trace;

/** Communication that a trace does not show, with one MPI function in which it was noticed. */
public record Gap(Reason reason, String function) {
  /** Why something is missing. The order is that of the stored formats. */
  public enum Reason {
    ONE_SIDED(true, "one-sided communication is not traced"),
    SHARED_FILE_POINTER(true, "accesses through a shared file pointer are not traced"),
    OTHER_WORLD(true, "communication with spawned or connected programs is not traced"),
    UNKNOWN_COMMUNICATOR(true, "communication on intercommunicators is not traced"),
    UNTRACED_BINDING(true, "Fortran and MPI-4 calls are not traced"),
    THREADS(false, "several threads call MPI under MPI_THREAD_MULTIPLE, and only one is traced"),
    FAILED_CALL(true, "an MPI call returned an error, so what it did is not known"),
    CUT_SHORT(false, "tracing stopped before the program did"),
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

  public String describe() {
    return reason.explanation + (function.isEmpty() ? "" : " (" + function + ")");
  }
}
