package reprise.pbs;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import reprise.scheduler.DirectiveSyntax;
import reprise.scheduler.JobRequest;
import reprise.scheduler.SchedulerException;

/** The {@code #PBS} lines of a job. */
final class PbsDirectives {
  private static final DirectiveSyntax SYNTAX =
      new DirectiveSyntax(
          "PBS",
          "#PBS",
          Pattern.compile("[\"'\\\\\\p{Cntrl}]"),
          Pattern.compile("(^|\\s)-([NJI]|W\\s*(depend|block))"),
          "");

  private PbsDirectives() {}

  static List<String> of(JobRequest job) throws SchedulerException {
    JobRequest.Queueing queueing = job.queueing();
    List<String> options = new ArrayList<>(List.of("-N " + job.name(), "-J " + indices(job)));
    if (!queueing.queue().isEmpty()) {
      options.add("-q " + SYNTAX.quote(queueing.queue(), "the queue"));
    }
    if (!queueing.account().isEmpty()) {
      options.add("-A " + SYNTAX.quote(queueing.account(), "the account"));
    }
    if (queueing.timeLimitSeconds() > 0) {
      options.add("-l walltime=" + queueing.timeLimitSeconds());
    }
    addResources(job.resources(), options);
    return SYNTAX.lines(options, job);
  }

  /**
   * Every job is an array, since a single job that is deleted unstarted leaves its successors held
   * for ever. PBS refuses 1-1, but takes a range whose step passes its end.
   */
  private static String indices(JobRequest job) {
    int count = job.elements();
    return count > 1 ? "1-" + count : count + "-" + (count + 1) + ":2";
  }

  /** A chunk is a node, or else one rank, which PBS may put anywhere. */
  private static void addResources(JobRequest.Resources resources, List<String> options) {
    boolean hasNodes = resources.nodes() > 0;
    int chunks = hasNodes ? resources.nodes() : resources.ranks();
    int ranks = hasNodes ? resources.ranksPerNode() : 1;
    String select = chunks + ":ncpus=" + ranks * resources.cpusPerRank() + ":mpiprocs=" + ranks;
    if (resources.memoryBytes() > 0) {
      select += ":mem=" + ((resources.memoryMebibytes() - 1) / (hasNodes ? 1 : chunks) + 1) + "mb";
    }
    if (resources.gpus() > 0) {
      select += ":ngpus=" + (hasNodes ? resources.gpus() : 1);
    }
    options.add("-l select=" + select);
    // A site's default placement stands unless the job needs another.
    if (resources.nodes() > 1 || resources.exclusive()) {
      options.add(
          "-l place=" + (hasNodes ? "scatter" : "free") + (resources.exclusive() ? ":excl" : ""));
    }
  }
}
