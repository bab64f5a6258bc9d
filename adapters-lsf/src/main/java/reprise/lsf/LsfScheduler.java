package reprise.lsf;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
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

/** IBM Spectrum LSF, through {@code bsub}, {@code bjobs} and {@code bkill}. */
public final class LsfScheduler implements Scheduler {
  /** A site's esub may print other lines with numbers, and the exit code says little. */
  private static final Pattern SUBMITTED = Pattern.compile("Job <([0-9]+)> is submitted");

  private static final Pattern UNKNOWN_DEPENDENCY =
      Pattern.compile("([0-9]+): No matching job found");
  private static final String QUEUE_IS_FULL = "Pending job threshold reached";
  private static final Pattern LIMIT =
      Pattern.compile(
          QUEUE_IS_FULL + "|array index too large|Job array.*(exceeds|too large)",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern OUTAGE =
      Pattern.compile(
          "LSF is down|Cannot connect to LSF|LSF is processing your request|not responding|LSF"
              + " library call");

  /** An element's index is in its name, and at some sites in its id as well. */
  private static final Pattern ROW =
      Pattern.compile("([0-9]+)(?:\\[[0-9]+])?\\|([A-Z]+)\\|([^|\\[]*)(?:\\[([0-9]+)])?\\|(.*)");

  private static final Pattern NO_JOBS =
      Pattern.compile("is not found|No (matching |unfinished )?job found");
  private static final Pattern UNKNOWN_OPTION =
      Pattern.compile("(?i)(invalid|illegal|unrecognized) option|^usage:");
  private static final Pattern ALREADY_ENDING =
      Pattern.compile(
          ".*(is being terminated|has already finished|No matching job found|Operation is in"
              + " progress).*");
  private static final Duration BEFORE_ASKING_AGAIN = Duration.ofSeconds(1);

  /** Called by the service loader. */
  public LsfScheduler() {}

  @Override
  public String name() {
    return "lsf";
  }

  @Override
  public Capabilities capabilities() {
    return Capabilities.BATCH_SYSTEM;
  }

  @Override
  public boolean isLoginHost(Map<String, String> environment) {
    return (environment.containsKey("LSF_ENVDIR") || Files.isRegularFile(Path.of("/etc/lsf.conf")))
        && !environment.containsKey("LSB_JOBID");
  }

  @Override
  public String indexVariable() {
    return "LSB_JOBINDEX";
  }

  @Override
  public List<String> directives(JobRequest job) throws SchedulerException {
    return LsfDirectives.of(job);
  }

  @Override
  public String submit(Commands commands, JobRequest job, Path script, List<String> after)
      throws SchedulerException {
    List<String> words = new ArrayList<>(List.of("bsub"));
    if (!after.isEmpty()) {
      words.addAll(
          List.of("-w", after.stream().map(id -> "ended(" + id + ")").collect(joining(" && "))));
    }
    // Directives are read only from standard input, unless the site sets LSB_BSUB_PARSE_SCRIPT.
    Commands.Reply reply =
        commands.run(
            new Commands.Request(words, script, LsfScheduler::tryOnce, List.of(QUEUE_IS_FULL)));
    String said = reply.text();
    Matcher submitted = SUBMITTED.matcher(said);
    if (submitted.find()) {
      return submitted.group(1);
    }
    // A job that LSF has forgotten is over, but naming it fails the submission (bsub -w).
    Matcher forgotten = UNKNOWN_DEPENDENCY.matcher(said);
    if (forgotten.find() && after.contains(forgotten.group(1))) {
      return submit(
          commands,
          job,
          script,
          after.stream().filter(id -> !id.equals(forgotten.group(1))).toList());
    }
    if (LIMIT.matcher(said).find()) {
      throw new SchedulerException(SchedulerException.Kind.FULL, "LSF takes no more jobs: " + said);
    }
    if (reply.finished() && said.contains("Job not submitted") && !OUTAGE.matcher(said).find()) {
      throw new SchedulerException(
          SchedulerException.Kind.REFUSED, "LSF refused " + script + ": " + said);
    }
    throw new SchedulerException(SchedulerException.Kind.NO_ANSWER, "bsub failed: " + said);
  }

  /** bjobs has been seen to leave out live jobs, so one that is missing is asked for again. */
  @Override
  public List<JobStatus> query(Commands commands, Set<String> names) throws SchedulerException {
    List<JobStatus> first = list(commands, names);
    if (first.stream().map(JobStatus::name).distinct().count() == names.size()) {
      return first;
    }
    commands.pause(BEFORE_ASKING_AGAIN);
    List<JobStatus> second = list(commands, names);
    Set<String> seenAgain = second.stream().map(JobStatus::name).collect(Collectors.toSet());
    return Stream.concat(
            second.stream(), first.stream().filter(job -> !seenAgain.contains(job.name())))
        .toList();
  }

  private static List<JobStatus> list(Commands commands, Set<String> names)
      throws SchedulerException {
    // Sites change the default columns and move jobs between queues, so neither is relied on.
    List<String> words =
        List.of(
            "bjobs",
            "-a",
            "-noheader",
            "-o",
            "jobid stat job_name exit_reason delimiter='|'",
            "-J",
            JobRequest.NAME_PREFIX + "*");
    Commands.Reply reply = commands.run(Commands.Request.of(words, LsfScheduler::tryOnce));
    List<Matcher> rows =
        reply
            .out()
            .lines()
            .map(line -> ROW.matcher(line.strip()))
            .filter(Matcher::matches)
            .toList();
    boolean isEmptyQueue =
        NO_JOBS.matcher(reply.text()).find()
            || (reply.exitCode() == 0 && reply.out().isBlank() && reply.err().isBlank());
    if (rows.isEmpty() && UNKNOWN_OPTION.matcher(reply.text()).find()) {
      throw new SchedulerException(
          SchedulerException.Kind.REFUSED,
          "this bjobs lacks -o or -noheader, which LSF has had since 9.1.1: "
              + reply.text().lines().findFirst().orElse(""));
    }
    if (!reply.finished() || (rows.isEmpty() && !isEmptyQueue)) {
      throw new SchedulerException(
          SchedulerException.Kind.NO_ANSWER, "bjobs failed: " + reply.text());
    }
    return rows.stream()
        .filter(row -> names.contains(row.group(3)))
        .map(LsfScheduler::status)
        .toList();
  }

  private static JobStatus status(Matcher row) {
    String reason = row.group(5).equals("-") ? "" : row.group(5);
    JobStatus.State state =
        switch (row.group(2)) {
          case "PEND", "PSUSP", "WAIT" -> JobStatus.State.QUEUED;
          // A ZOMBI was killed while its host was out of reach, and may stay listed for ever.
          case "DONE", "ZOMBI" -> JobStatus.State.ENDED;
          case "EXIT" -> ending(reason);
          default -> JobStatus.State.RUNNING;
        };
    return new JobStatus(
        row.group(3),
        row.group(1),
        row.group(4) == null ? 0 : Integer.parseInt(row.group(4)),
        state,
        reason);
  }

  private static JobStatus.State ending(String reason) {
    if (reason.contains("TERM_RUNLIMIT") || reason.contains("run time limit")) {
      return JobStatus.State.OUT_OF_TIME;
    }
    return reason.contains("TERM_MEMLIMIT") || reason.contains("memory usage limit")
        ? JobStatus.State.OUT_OF_MEMORY
        : JobStatus.State.ENDED;
  }

  @Override
  public String elementOf(String id, int index) {
    return id + "[" + index + "]";
  }

  @Override
  public void cancel(Commands commands, List<String> ids) throws SchedulerException {
    Commands.Reply reply =
        commands.run(
            Commands.Request.of(
                Stream.concat(Stream.of("bkill"), ids.stream()).toList(), LsfScheduler::tryOnce));
    if (!reply.succeeded()
        && !(reply.finished()
            && reply.text().lines().allMatch(ALREADY_ENDING.asMatchPredicate()))) {
      throw new SchedulerException(
          SchedulerException.Kind.NO_ANSWER, "bkill failed: " + reply.text());
    }
  }

  /** Left to themselves, LSF's commands wait out an outage for ever. */
  private static void tryOnce(Map<String, String> environment) {
    environment.put("LSB_NTRIES", "1");
  }
}
