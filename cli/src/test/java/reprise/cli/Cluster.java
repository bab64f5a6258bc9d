package reprise.cli;

import java.util.List;
import java.util.concurrent.Callable;

/** What tests do to a scheduler behind Reprise's back. */
interface Cluster {
  /** Ends a job as its owner would. */
  void cancel(String id) throws Exception;

  /** Takes a job whose limit is a minute. */
  void runOutOfTime(String id) throws Exception;

  void suspend(String id, int seconds) throws Exception;

  void goDown() throws Exception;

  /** Makes the next submission create its job without saying so, until the returned step is run. */
  Callable<?> loseNextReply() throws Exception;

  void limit(int arrayIndex, int jobs) throws Exception;

  /** Afterwards no more than two `exclusive` jobs run at once. Real sandboxes are that small. */
  default void shrink() throws Exception {}

  /** The name of each of this test's jobs or arrays, once for each time it was submitted. */
  List<String> jobNames() throws Exception;
}
