package reprise.runner;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import reprise.manifest.Launch;
import reprise.scheduler.Commands;

/** All that the runner's policy needs of a machine, so that it can be tested without one. */
interface Workshop extends AutoCloseable {
  /** One for each lane. */
  List<Attempt.Maker> openLanes() throws IOException;

  /** The follow-up runs that these cells need next. Empty if that was not found out in time. */
  Optional<List<Launch.Share>> diagnose(List<String> cells, Duration limit) throws IOException;

  /** Runs the scheduler's commands. */
  Commands commands();

  /** Ends the attempts that are being made, and refuses further ones. Any thread may call it. */
  void interrupt();

  @Override
  void close();
}
