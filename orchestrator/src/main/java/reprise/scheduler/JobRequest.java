package reprise.scheduler;

import java.nio.file.Path;
import java.util.List;

/**
 * One job, or an array of equal ones. Empty text and the number 0 leave a choice to the scheduler.
 *
 * @param name unique, of letters, digits and hyphens, starting with {@link #NAME_PREFIX}
 * @param elements the size of the array, or 0 for a single job
 * @param logStem the log is this path, then {@code .INDEX} in an array, then {@code .log}
 */
public record JobRequest(
    String name, int elements, Path logStem, Queueing queueing, Resources resources) {
  public static final String NAME_PREFIX = "reprise-";

  /** Where and for how long; {@code directives} are the site's further options. */
  public record Queueing(
      String queue, String account, long timeLimitSeconds, List<String> directives) {}

  /**
   * What to allocate. Memory and GPUs are for each node.
   *
   * @param wholeNodes the launcher divides nodes itself, as {@code jsrun} does
   */
  public record Resources(
      int ranks,
      int nodes,
      int ranksPerNode,
      int cpusPerRank,
      long memoryBytes,
      int gpus,
      boolean exclusive,
      boolean wholeNodes) {
    public long memoryMebibytes() {
      return (memoryBytes + (1 << 20) - 1) >> 20;
    }
  }
}
