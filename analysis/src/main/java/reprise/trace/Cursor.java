package reprise.trace;

/** The operation at which a reader stands. It is reused, so that reading makes no objects. */
public interface Cursor {
  /** Any source, any tag, or no root. */
  int WILDCARD = -1;

  Operation operation();

  CallSite site();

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
}
