package reprise.launch;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import reprise.scheduler.Capabilities;
import reprise.scheduler.Commands;
import reprise.scheduler.JobRequest;
import reprise.scheduler.JobStatus;
import reprise.scheduler.Scheduler;
import reprise.scheduler.SchedulerException;

/**
 * Hands every request to the test's {@link FakeCluster}. The service loader makes a new one each
 * time.
 */
public final class FakeScheduler implements Scheduler {
  public static FakeCluster cluster;

  @Override
  public String name() {
    return "fake";
  }

  @Override
  public Capabilities capabilities() {
    return new Capabilities(true, true, true, Duration.ofMillis(1), Duration.ofMillis(5));
  }

  @Override
  public boolean isLoginHost(Map<String, String> environment) {
    return false;
  }

  @Override
  public String indexVariable() {
    return FakeCluster.INDEX;
  }

  @Override
  public List<String> directives(JobRequest job) {
    return List.of();
  }

  @Override
  public String submit(Commands commands, JobRequest job, Path script, List<String> after)
      throws SchedulerException {
    return cluster.submit(job, script, after);
  }

  @Override
  public List<JobStatus> query(Commands commands, Set<String> names) throws SchedulerException {
    return cluster.query(names);
  }

  @Override
  public String elementOf(String id, int index) {
    return id + "." + index;
  }

  @Override
  public void cancel(Commands commands, List<String> ids) {
    cluster.cancel(ids);
  }
}
