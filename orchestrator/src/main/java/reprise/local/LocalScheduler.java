package reprise.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import reprise.files.Bundled;
import reprise.files.TextFiles;
import reprise.process.Processes;
import reprise.scheduler.Capabilities;
import reprise.scheduler.Commands;
import reprise.scheduler.JobRequest;
import reprise.scheduler.JobStatus;
import reprise.scheduler.Scheduler;
import reprise.scheduler.SchedulerException;
import reprise.scheduler.Schedulers;

/**
 * Runs each job as a process of this machine that waits for its predecessors by itself, so that it
 * needs no driver. A job is found again by the name on its command line.
 */
public final class LocalScheduler implements Scheduler {
  private static final String WRAPPER = Bundled.text("scripts/local-job");

  /** The place of the job's name in {@code bash -c WRAPPER NAME ...}. */
  private static final int NAME_WORD = 3;

  /** Jobs started by this process, which need not be searched for. */
  private static final Map<String, Long> OWN_JOBS = new ConcurrentHashMap<>();

  /** Called by the service loader. */
  public LocalScheduler() {}

  @Override
  public String name() {
    return Schedulers.LOCAL;
  }

  @Override
  public Capabilities capabilities() {
    return new Capabilities(false, false, true, Duration.ofMillis(100), Duration.ofMillis(300));
  }

  @Override
  public boolean isLoginHost(Map<String, String> environment) {
    return false;
  }

  @Override
  public String indexVariable() {
    return "REPRISE_ELEMENT";
  }

  @Override
  public List<String> directives(JobRequest job) {
    return List.of();
  }

  @Override
  public String submit(Commands commands, JobRequest job, Path script, List<String> after)
      throws SchedulerException {
    List<String> words =
        new ArrayList<>(
            List.of(
                "bash",
                "-c",
                WRAPPER,
                job.name(),
                script.toString(),
                job.logStem().toString(),
                String.valueOf(job.elements())));
    words.addAll(after);
    try {
      long pid =
          Processes.start(words, Processes.userEnvironment(), requireNonNull(script.getParent()))
              .pid();
      OWN_JOBS.put(job.name(), pid);
      return String.valueOf(pid);
    } catch (IOException e) {
      throw new SchedulerException(
          SchedulerException.Kind.REFUSED, "bash could not be started: " + e.getMessage());
    }
  }

  @Override
  public List<JobStatus> query(Commands commands, Set<String> names) {
    Stream<Long> candidates =
        OWN_JOBS.keySet().containsAll(names)
            ? names.stream().map(OWN_JOBS::get)
            : ProcessHandle.allProcesses().map(ProcessHandle::pid);
    List<JobStatus> found = new ArrayList<>();
    for (long pid : candidates.toList()) {
      List<String> words = commandLine(pid);
      if (words.size() > NAME_WORD && names.contains(words.get(NAME_WORD))) {
        boolean waits =
            words.stream().skip(NAME_WORD + 4).anyMatch(earlier -> isJob(Long.parseLong(earlier)));
        found.add(
            new JobStatus(
                words.get(NAME_WORD),
                String.valueOf(pid),
                0,
                waits ? JobStatus.State.QUEUED : JobStatus.State.RUNNING,
                ""));
      }
    }
    return found;
  }

  @Override
  public void cancel(Commands commands, List<String> ids) {
    ids.stream()
        .map(Long::parseLong)
        .filter(LocalScheduler::isJob)
        .flatMap(pid -> ProcessHandle.of(pid).stream())
        .forEach(ProcessHandle::destroy);
  }

  private static boolean isJob(long pid) {
    List<String> words = commandLine(pid);
    return words.size() > NAME_WORD && words.get(NAME_WORD).startsWith(JobRequest.NAME_PREFIX);
  }

  /** Empty for a process that has ended, even if nobody has reaped it. */
  private static List<String> commandLine(long pid) {
    try {
      return List.of(TextFiles.read(Path.of("/proc/" + pid + "/cmdline")).split("\0"));
    } catch (IOException e) {
      return List.of();
    }
  }
}
