package reprise.trace;

/** The operation at which a reader stands. It is reused, so that reading makes no objects. */
public interface Cursor {
  /** Any source, any tag, or no root. */
  int WILDCARD = -1;

  Operation operation();

  CallSite site();

  /** Counts the rank's sites from 0, in the order of their first operations. */
  int siteNumber();

  /** False for a call's second and later operations. */
  boolean startsCall();

  /** 0 for the thread that started MPI, and for all threads that are known to take turns. */
  long thread();

  /** Whether the rank has any thread other than 0. */
  boolean hasThreads();

  /** When the call began, in nanoseconds since this rank entered {@code MPI_Init}. */
  long start();

  long end();

  /** The rank's own number for the communicator: 0 is the world and 1 is itself. */
  int communicator();

  /** The other side, or a collective's root, as a rank of the communicator. */
  int peer();

  int tag();

  long bytes();

  /** For {@link Operation#RECEIVED}: which of the rank's posts completed, from 0. */
  int post();

  /** What a poll asked for, or the index of the request that was picked; -1 for any request. */
  long key();
}
