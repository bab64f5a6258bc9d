package reprise.runner;

import java.io.IOException;
import reprise.directory.JobEnd;

/** No further run of this job can succeed, for a reason that says nothing about the program. */
final class JobStopped extends IOException {
  private static final long serialVersionUID = 1;

  private final JobEnd.Reason reason;

  JobStopped(JobEnd.Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  JobEnd end() {
    return new JobEnd(reason, String.valueOf(getMessage()));
  }
}
