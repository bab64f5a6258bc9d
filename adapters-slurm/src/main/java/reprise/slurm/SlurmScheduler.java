package reprise.slurm;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.scheduler.Commands;
import reprise.scheduler.JobRequest;
import reprise.scheduler.JobStatus;
import reprise.scheduler.Scheduler;
import reprise.scheduler.SchedulerException;

/** Slurm, through {@code sbatch}, {@code squeue} and {@code scancel}. */
public final class SlurmScheduler implements Scheduler {
  private static final List<String> USUAL_CONFIGURATIONS =
      List.of(
          "/etc/slurm/slurm.conf",
          "/etc/slurm-llnl/slurm.conf",
          "/usr/local/etc/slurm.conf",
          "/run/slurm/conf/slurm.conf");

  /** With --parsable the reply is "id" or "id;cluster" (man sbatch). */
  private static final Pattern JOB_ID =
      Pattern.compile("^([0-9]+)(;\\S*)?\\s*$", Pattern.MULTILINE);

  /** At MaxJobCount sbatch says this, and then tries again for two minutes. */
  private static final String QUEUE_IS_FULL = "temporarily unable to accept job";

  private static final Pattern LIMIT =
      Pattern.compile(
          QUEUE_IS_FULL
              + "|Resource temporarily unavailable|Invalid job array"
              + " specification|(Max|Grp)Submit");
  private static final Pattern OUTAGE =
      Pattern.compile(
          "Unable to contact slurm controller|Socket timed out|Zero Bytes were|Connection"
              + " (refused|reset)|Transport endpoint|standby mode");
  private static final Pattern NO_CONFIGURATION = Pattern.compile("configuration (source|file)");
  private static final Pattern ROW =
      Pattern.compile("([^|]*)\\|([0-9]+)\\|([0-9]+|N/A)\\|([A-Z_]+)\\|(.*)");
  private static final Pattern NEVER_STARTS =
      Pattern.compile(
          "PartitionConfig|Partition(Time|Node)Limit|DependencyNeverSatisfied|BadConstraints|Invalid(Account|QOS)|.*PerJob(Limit)?");

  /** Called by the service loader. */
  public SlurmScheduler() {}

  @Override
  public String name() {
    return "slurm";
  }

  @Override
  public boolean isLoginHost(Map<String, String> environment) {
    String named = environment.get("SLURM_CONF");
    boolean isClient =
        environment.containsKey("SLURM_CONF_SERVER")
            || (named == null ? USUAL_CONFIGURATIONS : List.of(named))
                .stream().map(Path::of).anyMatch(Files::isRegularFile);
    return isClient && !environment.containsKey("SLURM_JOB_ID");
  }

  /** sbatch(1), OUTPUT ENVIRONMENT VARIABLES. */
  @Override
  public String grantedMebibytes() {
    return "${SLURM_MEM_PER_NODE:-SLURM_MEM_PER_CPU * SLURM_CPUS_ON_NODE}";
  }

  @Override
  public String indexVariable() {
    return "SLURM_ARRAY_TASK_ID";
  }

  @Override
  public List<String> directives(JobRequest job) throws SchedulerException {
    return SlurmDirectives.of(job);
  }

  @Override
  public String submit(Commands commands, JobRequest job, Path script, List<String> after)
      throws SchedulerException {
    List<String> words =
        new ArrayList<>(List.of("sbatch", "--parsable", "--job-name=" + job.name()));
    if (!after.isEmpty()) {
      // afterok would strand the analysis when one trace job fails.
      words.add("--dependency=afterany:" + String.join(":", after));
    }
    words.add(script.toString());
    Set<String> overriding = SlurmDirectives.overridingVariables(job);
    Commands.Reply reply =
        commands.run(
            new Commands.Request(
                words,
                null,
                environment -> environment.keySet().removeAll(overriding),
                List.of(QUEUE_IS_FULL)));

    Matcher id = JOB_ID.matcher(reply.out());
    if (id.find()) {
      return id.group(1);
    }
    if (LIMIT.matcher(reply.text()).find()) {
      throw new SchedulerException(
          SchedulerException.Kind.FULL, "Slurm takes no more jobs: " + reply.text());
    }
    if (!reply.finished() || reply.exitCode() == 0 || OUTAGE.matcher(reply.text()).find()) {
      throw new SchedulerException(
          SchedulerException.Kind.NO_ANSWER, "sbatch failed: " + reply.text());
    }
    throw new SchedulerException(
        SchedulerException.Kind.REFUSED, "Slurm refused " + script + ": " + reply.text());
  }

  @Override
  public List<JobStatus> query(Commands commands, Set<String> names) throws SchedulerException {
    // Without --array pending tasks are folded and cut off; --all shows hidden partitions (man
    // squeue).
    String listing =
        run(
            commands,
            List.of(
                "squeue",
                "--noheader",
                "--array",
                "--all",
                "--states=all",
                "--name=" + String.join(",", names),
                "--format=%j|%F|%K|%T|%r"));
    List<JobStatus> jobs = new ArrayList<>();
    for (String line : listing.lines().filter(line -> line.contains("|")).toList()) {
      Matcher row = ROW.matcher(line.strip());
      if (!row.matches()) {
        throw new SchedulerException(
            SchedulerException.Kind.NO_ANSWER,
            "squeue printed a line that cannot be read: " + line);
      }
      String reason = row.group(5).equals("None") ? "" : row.group(5);
      int element = row.group(3).equals("N/A") ? 0 : Integer.parseInt(row.group(3));
      jobs.add(
          new JobStatus(row.group(1), row.group(2), element, state(row.group(4), reason), reason));
    }
    return jobs;
  }

  /** A state that is not known to be final counts as alive (man squeue, JOB STATE CODES). */
  private static JobStatus.State state(String code, String reason) {
    return switch (code) {
      case "PENDING", "REQUEUED", "REQUEUE_HOLD", "REQUEUE_FED", "RESV_DEL_HOLD", "SPECIAL_EXIT" ->
          NEVER_STARTS.matcher(reason).matches() ? JobStatus.State.STUCK : JobStatus.State.QUEUED;
      case "TIMEOUT" -> JobStatus.State.OUT_OF_TIME;
      case "OUT_OF_MEMORY" -> JobStatus.State.OUT_OF_MEMORY;
      case "COMPLETED",
          "FAILED",
          "CANCELLED",
          "NODE_FAIL",
          "BOOT_FAIL",
          "DEADLINE",
          "PREEMPTED",
          "REVOKED" ->
          JobStatus.State.ENDED;
      default -> JobStatus.State.RUNNING;
    };
  }

  @Override
  public void cancel(Commands commands, List<String> ids) throws SchedulerException {
    run(commands, Stream.concat(Stream.of("scancel", "--quiet"), ids.stream()).toList());
  }

  /** Variables such as SQUEUE_PARTITION would hide jobs without a word. */
  private static String run(Commands commands, List<String> words) throws SchedulerException {
    Commands.Reply reply =
        commands.run(
            Commands.Request.of(
                words,
                environment ->
                    environment.keySet().removeIf(name -> name.matches("(SQUEUE|SCANCEL)_.*"))));
    if (!reply.succeeded()) {
      boolean isNoClient = NO_CONFIGURATION.matcher(reply.text()).find();
      throw new SchedulerException(
          isNoClient ? SchedulerException.Kind.REFUSED : SchedulerException.Kind.NO_ANSWER,
          words.get(0) + " failed: " + reply.text());
    }
    return reply.out();
  }
}
