package reprise.runner;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import reprise.directory.JobEnd;
import reprise.directory.RunRecord;
import reprise.seal.Sealer;

/** One try at a run, whose program has ended. Closing discards it unless it was published. */
interface Attempt extends AutoCloseable {
  /** Makes the attempts of one lane. */
  interface Maker {
    /** Why the cell's runs would no longer be comparable, if so. */
    Optional<Sealer.Objection> check(Order order) throws IOException;

    Attempt make(Order order) throws IOException;
  }

  RunRecord.Outcome outcome();

  /** Whether the launcher started any rank, if it was to. */
  boolean hasStarted();

  Duration suspension();

  boolean wasPreempted() throws IOException;

  /** What has kept it from finishing or being traced, other than its program. */
  Optional<JobEnd> faultOfSurroundings() throws IOException;

  Optional<Sealer.Objection> seal() throws IOException;

  /** Returns false if another job was first. */
  boolean publish() throws IOException;

  @Override
  void close() throws IOException;
}
