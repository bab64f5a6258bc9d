package reprise.scheduler;

import java.io.IOException;

/** Does a job's work in the process that submitted it, where that is quicker. */
@FunctionalInterface
public interface StandIn {
  StandIn NONE = () -> false;

  /** Returns whether it has done the work. If not, or if it fails, the job starts as usual. */
  boolean tryToDoJob() throws IOException;
}
