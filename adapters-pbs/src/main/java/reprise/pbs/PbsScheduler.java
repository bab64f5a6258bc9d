package reprise.pbs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reprise.scheduler.Capabilities;
import reprise.scheduler.Commands;
import reprise.scheduler.JobRequest;
import reprise.scheduler.JobStatus;
import reprise.scheduler.Scheduler;
import reprise.scheduler.SchedulerException;

/** PBS, through {@code qsub}, {@code qselect}, {@code qstat} and {@code qdel}. */
public final class PbsScheduler implements Scheduler {
  private static final Pattern JOB_ID =
      Pattern.compile("^[0-9]+(\\[])?\\.\\S+$", Pattern.MULTILINE);
  private static final Pattern LIMIT =
      Pattern.compile(
          "would exceed .*limit|exceeds server or queue size limit|Maximum number of jobs");
  private static final Pattern OUTAGE =
      Pattern.compile(
          "(?i)cannot connect|Connection (refused|reset|timed out)|Communication failure"
              + "|End of File|Server shutting down|Invalid credential");
  private static final Pattern JOB_IS_OVER =
      Pattern.compile("Unknown Job Id|Job has finished|Request invalid for state of job");
  private static final String NO_HISTORY = "not configured to maintain job history";

  /** Called by the service loader. */
  public PbsScheduler() {}

  @Override
  public String name() {
    return "pbs";
  }

  @Override
  public Capabilities capabilities() {
    return Capabilities.BATCH_SYSTEM;
  }

  @Override
  public boolean isLoginHost(Map<String, String> environment) {
    return Files.isRegularFile(Path.of(environment.getOrDefault("PBS_CONF_FILE", "/etc/pbs.conf")))
        && !environment.containsKey("PBS_JOBID");
  }

  @Override
  public String indexVariable() {
    return "PBS_ARRAY_INDEX";
  }

  @Override
  public List<String> directives(JobRequest job) throws SchedulerException {
    return PbsDirectives.of(job);
  }

  /** PBS accepts a job that waits for a forgotten one, and then drops it. */
  @Override
  public String submit(Commands commands, JobRequest job, Path script, List<String> after)
      throws SchedulerException {
    List<String> parents = unfinished(commands, after);
    String id = qsub(commands, job, script, parents);
    boolean wasDropped =
        !unfinished(commands, parents).equals(parents)
            && unfinished(commands, List.of(id)).isEmpty();
    return wasDropped ? submit(commands, job, script, parents) : id;
  }

  private static String qsub(Commands commands, JobRequest job, Path script, List<String> parents)
      throws SchedulerException {
    // Without -f, qsub leaves a process of its own behind.
    List<String> words = new ArrayList<>(List.of("qsub", "-f", "-j", "oe", "-o", "/dev/null"));
    if (!parents.isEmpty()) {
      words.addAll(List.of("-W", "depend=afterany:" + String.join(":", parents)));
    }
    Commands.Reply reply;
    try {
      Path whole = Files.createTempFile("reprise-", ".pbs");
      try {
        Files.writeString(
            whole, PbsScript.of(Files.readString(script), job, commands.environment()));
        reply = commands.run(new Commands.Request(words, whole, unchanged -> {}, List.of()));
      } finally {
        Files.delete(whole);
      }
    } catch (IOException e) {
      throw new SchedulerException(
          SchedulerException.Kind.REFUSED, script + " could not be submitted: " + e.getMessage());
    }
    Matcher id = JOB_ID.matcher(reply.out());
    if (id.find()) {
      return id.group();
    }
    if (LIMIT.matcher(reply.text()).find()) {
      throw new SchedulerException(
          SchedulerException.Kind.FULL, "PBS takes no more jobs: " + reply.text());
    }
    // A site's hooks refuse in words of their own, and PBS does not say which queue is unknown.
    String queue = job.queueing().queue();
    throw failure(
        reply, "PBS refused " + script + (queue.isEmpty() ? "" : " for the queue " + queue));
  }

  private static SchedulerException failure(Commands.Reply reply, String refusal) {
    return !reply.finished() || reply.exitCode() == 0 || OUTAGE.matcher(reply.text()).find()
        ? new SchedulerException(
            SchedulerException.Kind.NO_ANSWER, "PBS is not answering: " + reply.text())
        : new SchedulerException(SchedulerException.Kind.REFUSED, refusal + ": " + reply.text());
  }

  private static List<String> unfinished(Commands commands, List<String> ids)
      throws SchedulerException {
    List<String> listed =
        list(commands, List.of(), ids).stream().map(job -> PbsJob.numberIn(job.id())).toList();
    return ids.stream().filter(id -> listed.contains(PbsJob.numberIn(id))).toList();
  }

  /** qstat cannot select by name, and cuts names short in any list of a user's jobs. */
  @Override
  public List<JobStatus> query(Commands commands, Set<String> names) throws SchedulerException {
    List<String> history = List.of("-x");
    Map<String, String> nameOfId = new LinkedHashMap<>();
    for (String name : names) {
      Commands.Reply reply = run(commands, "qselect", history, List.of("-N", name));
      if (reply.text().contains(NO_HISTORY)) {
        history = List.of();
        reply = run(commands, "qselect", history, List.of("-N", name));
      }
      JOB_ID.matcher(reply.out()).results().forEach(id -> nameOfId.put(id.group(), name));
    }
    Map<String, List<PbsJob>> byNumber =
        list(commands, history, List.copyOf(nameOfId.keySet())).stream()
            .collect(Collectors.groupingBy(job -> PbsJob.numberIn(job.id())));
    List<JobStatus> found = new ArrayList<>();
    nameOfId.forEach(
        (id, name) ->
            found.addAll(
                statuses(id, name, byNumber.getOrDefault(PbsJob.numberIn(id), List.of()))));
    return found;
  }

  private static List<JobStatus> statuses(String id, String name, List<PbsJob> lines) {
    // Where qstat answers from a cache, a new job is missing there.
    if (lines.isEmpty()) {
      return List.of(new JobStatus(name, id, 0, JobStatus.State.QUEUED, ""));
    }
    return lines.stream()
        .filter(job -> job.isSubjob() || lines.size() == 1)
        .map(job -> job.statusIn(id, name, lines.get(0)))
        .toList();
  }

  private static List<PbsJob> list(Commands commands, List<String> options, List<String> ids)
      throws SchedulerException {
    List<String> all = new ArrayList<>(options);
    all.addAll(List.of("-t", "-f", "-F", "dsv"));
    return ids.isEmpty() ? List.of() : PbsJob.allIn(run(commands, "qstat", all, ids).out());
  }

  @Override
  public String elementOf(String id, int index) {
    return id.replace("[]", "[" + index + "]");
  }

  @Override
  public void cancel(Commands commands, List<String> ids) throws SchedulerException {
    run(commands, "qdel", List.of(), ids);
  }

  /** A job that is over makes a command fail, but it still does the rest. */
  private static Commands.Reply run(
      Commands commands, String program, List<String> options, List<String> operands)
      throws SchedulerException {
    List<String> words =
        Stream.of(List.of(program), options, operands).flatMap(List::stream).toList();
    Commands.Reply reply = commands.run(Commands.Request.of(words, unchanged -> {}));
    boolean onlyMissesJobs =
        reply.finished()
            && !reply.err().isBlank()
            && reply.err().lines().allMatch(JOB_IS_OVER.asPredicate());
    if (!reply.succeeded() && !onlyMissesJobs) {
      throw new SchedulerException(
          reply.text().contains("pbsconf error")
              ? SchedulerException.Kind.REFUSED
              : SchedulerException.Kind.NO_ANSWER,
          program + " failed: " + reply.text());
    }
    return reply;
  }
}
