package reprise.pbs;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import reprise.scheduler.JobRequest;
import reprise.text.Shell;

/**
 * A job script as {@code qsub} gets it, which sets its own variables and opens its own log.
 *
 * <p>With {@code -V}, qstat would show the variables to every user, and the login shell would
 * change them. PBS's own log appears only when the job has ended.
 */
final class PbsScript {
  /** What a job or its shell is told of itself. */
  private static final Pattern JOBS_OWN =
      Pattern.compile(
          "PBS_(?!(CONF_FILE|DEFAULT|SERVER|EXEC)$).*|PALS_.*|TMPDIR|HOSTNAME|NCPUS|ENVIRONMENT"
              + "|CUDA_VISIBLE_DEVICES|_|(OLD)?PWD|SHLVL|(SHELL|BASH)OPTS|E?UID|PPID");

  private PbsScript() {}

  static String of(String script, JobRequest job, Map<String, String> environment) {
    String head =
        script
            .lines()
            .takeWhile(line -> line.isBlank() || line.startsWith("#"))
            .map(line -> line + "\n")
            .collect(joining());
    var text = new StringBuilder(head);
    text.append("exec >>")
        .append(Shell.quote(job.logStem().toString()))
        .append(job.elements() > 0 ? ".$PBS_ARRAY_INDEX" : "")
        .append(".log 2>&1\nunset OMP_NUM_THREADS \"${!LD_@}\"\n");
    new TreeMap<>(environment)
        .forEach(
            (name, value) -> {
              if (name.matches("[A-Za-z_]\\w*") && !JOBS_OWN.matcher(name).matches()) {
                text.append("export ")
                    .append(name)
                    .append('=')
                    .append(Shell.quote(value))
                    .append('\n');
              }
            });
    return text + script.substring(head.length());
  }
}
