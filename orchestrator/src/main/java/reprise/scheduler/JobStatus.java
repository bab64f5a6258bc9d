package reprise.scheduler;

/**
 * What a scheduler says of one job or element.
 *
 * @param id the job's, or the whole array's
 * @param element from 1; 0 stands for the whole job
 * @param detail the scheduler's own reason, if it gives one
 */
public record JobStatus(String name, String id, int element, State state, String detail) {
  /** How a job stands. Whether its work is done is told by the results directory alone. */
  public enum State {
    QUEUED,
    /** Queued, but it asks for what the queue cannot give. */
    STUCK,
    /** Also suspended, ending, or out of the scheduler's sight. */
    RUNNING,
    ENDED,
    /** Accepted, and then dropped for what it asks for. */
    REJECTED,
    OUT_OF_TIME,
    OUT_OF_MEMORY;

    public boolean isAlive() {
      return this == QUEUED || this == STUCK || this == RUNNING;
    }
  }
}
