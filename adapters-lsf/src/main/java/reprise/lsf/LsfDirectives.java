package reprise.lsf;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import reprise.scheduler.DirectiveSyntax;
import reprise.scheduler.JobRequest;
import reprise.scheduler.SchedulerException;

/** The {@code #BSUB} lines of a job. */
final class LsfDirectives {
  /** LSF documents no escape for these: it replaces %J and %I, and may hand a path to a shell. */
  private static final Pattern UNQUOTABLE = Pattern.compile("[\"'`$%#\\\\\\p{Cntrl}]");

  private static final Pattern RESERVED = Pattern.compile("(^|\\s)-(J|w|K|I[sp]?)(\\s|$)");

  private static final DirectiveSyntax SYNTAX =
      new DirectiveSyntax("LSF", "#BSUB", UNQUOTABLE, RESERVED, "");

  private LsfDirectives() {}

  static List<String> of(JobRequest job) throws SchedulerException {
    JobRequest.Queueing queueing = job.queueing();
    List<String> options = new ArrayList<>();
    // The specification holds 255 characters, so indices are dense and a file gives them meaning.
    options.add(
        "-J \"" + job.name() + (job.elements() > 0 ? "[1-" + job.elements() + "]" : "") + "\"");
    options.add(
        "-o \""
            + SYNTAX.checked(job.logStem().toString(), "the path of the results directory")
            + (job.elements() > 0 ? ".%I" : "")
            + ".log\"");
    if (!queueing.queue().isEmpty()) {
      options.add("-q " + SYNTAX.quote(queueing.queue(), "the queue"));
    }
    if (!queueing.account().isEmpty()) {
      options.add("-P " + SYNTAX.quote(queueing.account(), "the account"));
    }
    if (queueing.timeLimitSeconds() > 0) {
      // -W is [hours:]minutes, and takes no seconds.
      options.add("-W " + queueing.timeLimitSeconds() / 60);
    }
    addResources(job.resources(), options);
    return SYNTAX.lines(options, job);
  }

  private static void addResources(JobRequest.Resources resources, List<String> options) {
    if (resources.wholeNodes()) {
      options.add("-nnodes " + Math.max(1, resources.nodes()));
      return;
    }
    List<String> requirements = new ArrayList<>();
    if (resources.nodes() == 0) {
      options.add("-n " + resources.ranks());
      if (resources.cpusPerRank() > 1) {
        requirements.add("affinity[core(" + resources.cpusPerRank() + ")]");
      }
    } else {
      int slotsPerNode = resources.ranksPerNode() * resources.cpusPerRank();
      options.add("-n " + resources.nodes() * slotsPerNode);
      requirements.add(
          resources.nodes() == 1 ? "span[hosts=1]" : "span[ptile=" + slotsPerNode + "]");
    }
    if (resources.memoryBytes() > 0) {
      // A bare number is in a unit that each site chooses (LSF_UNIT_FOR_LIMITS).
      options.add("-M " + resources.memoryMebibytes() + "MB");
      requirements.add("rusage[mem=" + resources.memoryMebibytes() + "MB]");
    }
    if (!requirements.isEmpty()) {
      options.add("-R \"" + String.join(" ", requirements) + "\"");
    }
    if (resources.gpus() > 0) {
      options.add("-gpu \"num=" + resources.gpus() + "\"");
    }
    if (resources.exclusive()) {
      options.add("-x");
    }
  }
}
