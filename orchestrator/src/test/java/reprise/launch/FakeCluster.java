package reprise.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprise.directory.ResultsDirectory;
import reprise.manifest.AnalysisStage;
import reprise.runner.Job;
import reprise.runner.TaskList;
import reprise.scheduler.JobRequest;
import reprise.scheduler.JobStatus;
import reprise.scheduler.SchedulerException;
import reprise.stage.AnalysisTask;

/**
 * A queue in which nothing happens unless a test says so. The runner and the analysis work in this
 * process.
 */
public final class FakeCluster {
  static final String INDEX = "FAKE_INDEX";

  /** A job, or one element of an array. */
  static final class Entry {
    String id;
    JobRequest request;
    Path script;
    int index;
    List<String> after;
    JobStatus.State state = JobStatus.State.QUEUED;
  }

  final List<Entry> entries = new ArrayList<>();
  public final List<List<String>> cancelled = new ArrayList<>();
  final List<JobRequest> submitted = new ArrayList<>();

  /** If set, each query first lets one job run, as time passes while a watcher waits. */
  boolean worksWhenAsked;

  boolean traceJobsVanish;
  Duration timeOfSetUp = Duration.ZERO;
  int mostElements = Integer.MAX_VALUE;
  int mostAlive = Integer.MAX_VALUE;
  int cpusOfNode = Integer.MAX_VALUE;
  int submissionsWithoutRoom;
  int requestsToIgnore;
  int repliesToLose;

  synchronized String submit(JobRequest job, Path script, List<String> after)
      throws SchedulerException {
    answer();
    if (job.resources().ranksPerNode() * job.resources().cpusPerRank() > cpusOfNode) {
      throw new SchedulerException(SchedulerException.Kind.REFUSED, "No node is that large.");
    }
    long alive = entries.stream().filter(entry -> entry.state.isAlive()).count();
    if (submissionsWithoutRoom-- > 0
        || job.elements() > mostElements
        || alive + Math.max(1, job.elements()) > mostAlive) {
      throw new SchedulerException(SchedulerException.Kind.FULL, "The queue takes no more jobs.");
    }
    submitted.add(job);
    for (int index = Math.min(1, job.elements()); index <= job.elements(); index++) {
      var entry = new Entry();
      entry.id = String.valueOf(submitted.size());
      entry.request = job;
      entry.script = script;
      entry.index = index;
      entry.after = after;
      entries.add(entry);
    }
    if (repliesToLose-- > 0) {
      throw new SchedulerException(SchedulerException.Kind.NO_ANSWER, "The reply was lost.");
    }
    return String.valueOf(submitted.size());
  }

  synchronized List<JobStatus> query(Set<String> names) throws SchedulerException {
    answer();
    if (worksWhenAsked) {
      runNext();
    }
    return entries.stream()
        .filter(entry -> names.contains(entry.request.name()))
        .map(entry -> new JobStatus(entry.request.name(), entry.id, entry.index, entry.state, ""))
        .toList();
  }

  synchronized void cancel(List<String> ids) {
    cancelled.add(ids);
    entries.stream()
        .filter(entry -> ids.contains(entry.id) || ids.contains(entry.id + "." + entry.index))
        .filter(entry -> entry.state.isAlive())
        .forEach(entry -> entry.state = JobStatus.State.ENDED);
  }

  private void answer() throws SchedulerException {
    if (requestsToIgnore > 0) {
      requestsToIgnore--;
      throw new SchedulerException(SchedulerException.Kind.NO_ANSWER, "The scheduler is down.");
    }
  }

  private Optional<Entry> next() {
    return entries.stream()
        .filter(entry -> entry.state.isAlive())
        .filter(
            entry ->
                entries.stream()
                    .noneMatch(other -> other.state.isAlive() && entry.after.contains(other.id)))
        .findFirst();
  }

  /** Ends the job whose turn it is, before it has done anything. */
  void killNext(JobStatus.State how) {
    next().orElseThrow().state = how;
  }

  void runAll() {
    while (next().isPresent()) {
      runNext();
    }
  }

  void runNext() {
    next()
        .ifPresent(
            entry -> {
              entry.state = JobStatus.State.RUNNING;
              assertThatCode(() -> run(entry)).doesNotThrowAnyException();
              entry.state = JobStatus.State.ENDED;
            });
  }

  private void run(Entry entry) throws Exception {
    Path launch = entry.script.getParent();
    if (entry.index == 0) {
      AnalysisTask.run(
          ResultsDirectory.open(launch.getParent().getParent()),
          Integer.parseInt(launch.getFileName().toString()),
          AnalysisStage.REPORT,
          1,
          intent -> {},
          line -> {});
      return;
    }
    if (traceJobsVanish) {
      return;
    }
    Matcher call =
        Pattern.compile("--tasks=(\\S+?)'? '?--job=([\\w-]+)")
            .matcher(Files.readString(entry.script));
    assertThat(call.find()).isTrue();
    Path root = launch.getParent().getParent();
    var job = new Job(TaskList.read(root.resolve(call.group(1))), root, call.group(2), entry.index);
    try (var log = new PrintStream(entry.request.logStem() + "." + entry.index + ".log", UTF_8)) {
      job.run(timeOfSetUp, new CompletableFuture<>(), log::println);
    }
  }
}
