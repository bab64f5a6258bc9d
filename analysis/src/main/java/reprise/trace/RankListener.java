package reprise.trace;

/** Receives one rank's records in order. Sends and posts are each numbered from 0. */
public interface RankListener {
  void operation(Cursor at);

  /**
   * Defines the rank's next communicator.
   *
   * @param parent the rank's number for it, or -1 for an intercommunicator
   * @param members world ranks, in the communicator's order
   */
  default void communicator(int parent, int[] members) {}

  /** Tells what a post matched, whether or not the program takes the message later. */
  default void resolved(int post, int source, int tag) {}

  default void sendCancelled(int send) {}

  default void postCancelled(int post) {}

  default void failedPolls(CallSite site, long count, long nanoseconds) {}

  default void gap(Gap gap) {}
}
