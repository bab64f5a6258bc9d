package reprise.slurm;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import reprise.scheduler.DirectiveSyntax;
import reprise.scheduler.JobRequest;
import reprise.scheduler.SchedulerException;

/** The {@code #SBATCH} lines of a job. */
final class SlurmDirectives {
  /** A backslash in a file name also switches off its replacement symbols (man sbatch). */
  private static final Pattern UNQUOTABLE = Pattern.compile("[\"\\\\\\p{Cntrl}]");

  private static final Pattern RESERVED =
      Pattern.compile("(^|\\s)(--(job-name|array|dependency|clusters?|wait)(=|\\s|$)|-[JadMW])");

  private static final DirectiveSyntax SYNTAX =
      new DirectiveSyntax(
          "Slurm", "#SBATCH", UNQUOTABLE, RESERVED, "For another cluster, export SLURM_CLUSTERS.");

  private SlurmDirectives() {}

  static List<String> of(JobRequest job) throws SchedulerException {
    List<String> options = new ArrayList<>();
    for (Map.Entry<String, String> option : options(job).entrySet()) {
      options.add(
          "--"
              + option.getKey()
              + (option.getValue().isEmpty()
                  ? ""
                  : "=" + quote(option.getKey(), option.getValue())));
    }
    return SYNTAX.lines(options, job);
  }

  private static Map<String, String> options(JobRequest job) {
    JobRequest.Queueing queueing = job.queueing();
    JobRequest.Resources resources = job.resources();
    Map<String, String> options = new LinkedHashMap<>();
    options.put("job-name", job.name());
    options.put("array", job.elements() > 0 ? "1-" + job.elements() : "");
    options.put(
        "output",
        job.logStem().toString().replace("%", "%%") + (job.elements() > 0 ? ".%a" : "") + ".log");
    // A requeued job would otherwise empty its log.
    options.put("open-mode", "append");
    options.put("partition", queueing.queue());
    options.put("account", queueing.account());
    options.put("time", positive(queueing.timeLimitSeconds() / 60, ""));
    options.put("nodes", positive(resources.nodes(), ""));
    options.put(
        "ntasks",
        ""
            + (resources.nodes() > 0
                ? resources.nodes() * resources.ranksPerNode()
                : resources.ranks()));
    options.put("ntasks-per-node", positive(resources.ranksPerNode(), ""));
    options.put("cpus-per-task", "" + resources.cpusPerRank());
    options.put("mem", positive(resources.memoryMebibytes(), "M"));
    options.put("gpus-per-node", positive(resources.gpus(), ""));
    options.values().removeIf(String::isEmpty);
    if (resources.exclusive()) {
      options.put("exclusive", "");
    }
    return options;
  }

  private static String positive(long number, String unit) {
    return number > 0 ? number + unit : "";
  }

  /** The environment beats a script's directives (man sbatch, INPUT ENVIRONMENT VARIABLES). */
  static Set<String> overridingVariables(JobRequest job) {
    Set<String> variables =
        new HashSet<>(
            List.of(
                "SBATCH_ARRAY_INX",
                "SBATCH_OUTPUT",
                "SBATCH_ERROR",
                "SBATCH_OPEN_MODE",
                "SBATCH_WAIT",
                "SBATCH_CLUSTERS",
                "SBATCH_EXPORT"));
    Map<String, String> variableOfOption =
        Map.of(
            "partition",
            "SBATCH_PARTITION",
            "account",
            "SBATCH_ACCOUNT",
            "time",
            "SBATCH_TIMELIMIT",
            "mem",
            "SBATCH_MEM_PER_NODE",
            "gpus-per-node",
            "SBATCH_GPUS_PER_NODE");
    options(job).keySet().stream()
        .filter(variableOfOption::containsKey)
        .map(variableOfOption::get)
        .forEach(variables::add);
    return variables;
  }

  private static String quote(String option, String value) throws SchedulerException {
    return SYNTAX.quote(
        value, option.equals("output") ? "the path of the results directory" : "--" + option);
  }
}
