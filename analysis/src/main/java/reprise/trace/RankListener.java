package reprise.trace;

/** Receives one rank's records in order. Sends and posts are each numbered from 0. */
public interface RankListener {
  void operation(Cursor at);

  /**
   * Defines the rank's next communicator by world ranks, in the communicator's order.
   *
   * @param parent the rank's number for it, or -1 if its members share none
   * @param remote the other group of an intercommunicator; else empty
   */
  default void communicator(int parent, int[] members, int[] remote) {}

  /** Tells what a post matched, whether or not the program takes the message later. */
  default void resolved(int post, int source, int tag) {}

  default void sendCancelled(int send) {}

  default void postCancelled(int post) {}

  /** Calls that were only counted: failed polls, and those that leave a gap. */
  default void folded(CallSite site, long calls, long nanoseconds) {}

  default void gap(Gap gap) {}
}
