package reprise.process;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import reprise.scheduler.Commands;
import reprise.scheduler.SchedulerException;

/** Runs a scheduler's commands as real processes. */
public record SchedulerCommands(Duration timeout) implements Commands {
  private static final int NOT_FOUND = 127;

  @Override
  public Reply run(Request request) throws SchedulerException {
    String program = request.words().get(0);
    Reply reply;
    try {
      reply = Processes.run(request, Path.of("").toAbsolutePath(), timeout);
    } catch (IOException e) {
      throw new SchedulerException(
          SchedulerException.Kind.REFUSED, program + " could not be run: " + e.getMessage());
    }
    if (reply.exitCode() == NOT_FOUND) {
      throw new SchedulerException(
          SchedulerException.Kind.REFUSED,
          program + " is not on PATH; is this a host of the cluster?");
    }
    return reply;
  }

  @Override
  public Map<String, String> environment() {
    return Processes.userEnvironment();
  }

  @Override
  public void pause(Duration time) throws SchedulerException {
    try {
      Processes.sleep(time);
    } catch (InterruptedIOException e) {
      throw new SchedulerException(SchedulerException.Kind.REFUSED, "interrupted");
    }
  }
}
