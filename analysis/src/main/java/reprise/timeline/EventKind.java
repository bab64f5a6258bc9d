package reprise.timeline;

/** What an event on a timeline is. timeline_data.js knows them by their order. */
public enum EventKind {
  SEND,
  RECEIVE,
  /** One rank's part in a collective, or in MPI_Init or MPI_Finalize. */
  COLLECTIVE,
  /** Where a rank stood when its run failed. */
  STOP,
  /** Many events that are only counted. */
  STRETCH
}
