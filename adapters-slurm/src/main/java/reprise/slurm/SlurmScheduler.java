package reprise.slurm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.scheduler.Capabilities;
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

  /** At MaxJobCount sbatch says one of these, by its version, and then goes on trying. */
  private static final List<String> QUEUE_IS_FULL =
      List.of("temporarily unable to accept job", "job queue full");

  private static final Pattern LIMIT =
      Pattern.compile(
          String.join("|", QUEUE_IS_FULL)
              + "|MaxJobCount limit reached|Resource temporarily unavailable|Invalid job array"
              + " specification|(Max|Grp)Submit");

  /** What is wrong with the job itself (slurm_errno.c). Any other error may pass. */
  private static final Pattern REFUSAL =
      Pattern.compile(
          "[Ii]nvalid (?![Pp]rotocol|authentication|job credential)|unrecognized option|option"
              + " requires an argument|is ambiguous|mutually exclusive|Requested .* (not"
              + " available|is invalid|not supported|not configured)|can ?not be satisfied|More"
              + " processors requested|Requested (nodes not in|more tasks|GRES option)|Memory"
              + " required by task|needs to be provided|QOS usage threshold|violates accounting/QOS"
              + " policy|not permitted|[Pp]ermission denied|No partition specified|specification"
              + " required|Job dependency problem|Batch script|Unable to open file|Pathname of a"
              + " file|Access denied");

  private static final Pattern UNKNOWN_OPTION = Pattern.compile("(unrecognized|invalid) option");

  /** What Slurm tells a job of itself. In a job that this one submits, srun would obey it. */
  private static final Pattern OF_ENCLOSING_JOB =
      Pattern.compile(
          "SLURM_(?!(CONF|CONF_SERVER|CLUSTERS|JWT|MPI_TYPE)$).*|SLURMD_.*|SRUN_DEBUG|PMI_.*|PMIX_(?!MCA_).*");

  private static final Pattern NO_CONFIGURATION = Pattern.compile("configuration (source|file)");
  private static final Pattern ROW =
      Pattern.compile("([^|]*)\\|([0-9]+)\\|([0-9]+|N/A)\\|([A-Z_]+)\\|(.*)");
  private static final Pattern NEVER_STARTS =
      Pattern.compile(
          "PartitionConfig|Partition(Time|Node)Limit|DependencyNeverSatisfied|BadConstraints|Invalid(Account|QOS)"
              + "|.*Per(Job|Node)(Limit)?|QOSMin.*|(Account|QOS)NotAllowed|JobHoldMaxRequeue|Job's"
              + " (account|QOS) not permitted.*");

  /** Called by the service loader. */
  public SlurmScheduler() {}

  @Override
  public String name() {
    return "slurm";
  }

  @Override
  public Capabilities capabilities() {
    return Capabilities.BATCH_SYSTEM;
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

  /** The least of the nodes' CPUs and of the partition's MaxCPUsPerNode (man sinfo). */
  @Override
  public int cpusOfNode(Commands commands, String queue) throws SchedulerException {
    List<String> words =
        new ArrayList<>(List.of("sinfo", "--noheader", "--exact", "--format=%P %c %B"));
    if (!queue.isEmpty()) {
      words.add("--partition=" + queue);
    }
    // A star marks the default partition.
    return run(commands, words)
        .lines()
        .filter(line -> !queue.isEmpty() || line.contains("* "))
        .flatMap(line -> Stream.of(line.split("\\s+")).skip(1))
        .filter(word -> word.matches("[1-9][0-9]{0,5}"))
        .mapToInt(Integer::parseInt)
        .min()
        .orElse(0);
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
    Commands.Reply reply =
        commands.run(
            new Commands.Request(
                words, null, environment -> prepare(environment, job), QUEUE_IS_FULL));

    Matcher id = JOB_ID.matcher(reply.out());
    if (id.find()) {
      return id.group(1);
    }
    if (LIMIT.matcher(reply.text()).find()) {
      throw new SchedulerException(
          SchedulerException.Kind.FULL, "Slurm takes no more jobs: " + reply.text());
    }
    if (!reply.finished() || reply.exitCode() == 0 || !isRefusal(reply.text())) {
      throw new SchedulerException(
          SchedulerException.Kind.NO_ANSWER, "sbatch failed: " + reply.text());
    }
    throw new SchedulerException(
        SchedulerException.Kind.REFUSED, "Slurm refused " + script + ": " + reply.text());
  }

  private static void prepare(Map<String, String> environment, JobRequest job) {
    environment.keySet().removeAll(SlurmDirectives.overridingVariables(job));
    if (environment.containsKey("SLURM_JOB_ID")) {
      environment.keySet().removeIf(OF_ENCLOSING_JOB.asMatchPredicate());
    }
  }

  private static boolean isRefusal(String reply) {
    return REFUSAL.matcher(reply).find() || NO_CONFIGURATION.matcher(reply).find();
  }

  /** By number, since a compute node may not know the name. */
  private static String user() throws SchedulerException {
    try {
      return Integer.toUnsignedString(
          (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
    } catch (IOException e) {
      throw new SchedulerException(
          SchedulerException.Kind.REFUSED, "the user's id cannot be read: " + e);
    }
  }

  @Override
  public List<JobStatus> query(Commands commands, Set<String> names) throws SchedulerException {
    // Without --array pending tasks are folded and cut off; --all shows hidden partitions; and only
    // --user keeps the controller from sending every job of the cluster (man squeue).
    String listing =
        run(
            commands,
            List.of(
                "squeue",
                "--noheader",
                "--array",
                "--all",
                "--states=all",
                "--user=" + user(),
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
      case "COMPLETED", "FAILED", "CANCELLED", "NODE_FAIL", "BOOT_FAIL", "DEADLINE", "PREEMPTED" ->
          JobStatus.State.ENDED;
      // REVOKED is among these: another cluster of the federation has started the job.
      default -> JobStatus.State.RUNNING;
    };
  }

  @Override
  public String elementOf(String id, int index) {
    return id + "_" + index;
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
                    environment
                        .keySet()
                        .removeIf(name -> name.matches("(SQUEUE|SCANCEL|SINFO)_.*"))));
    if (!reply.succeeded()) {
      boolean isNoClient =
          NO_CONFIGURATION.matcher(reply.text()).find()
              || UNKNOWN_OPTION.matcher(reply.text()).find();
      throw new SchedulerException(
          isNoClient ? SchedulerException.Kind.REFUSED : SchedulerException.Kind.NO_ANSWER,
          words.get(0) + " failed: " + reply.text());
    }
    return reply.out();
  }
}
