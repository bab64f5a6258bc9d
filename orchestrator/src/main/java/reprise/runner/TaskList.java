package reprise.runner;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.campaign.Text;
import reprise.directory.Claims;
import reprise.files.Json;
import reprise.manifest.Launch;
import reprise.manifest.PlannedCell;

/**
 * All that the jobs of one kind of allocation are told. Only the jar that wrote it reads it.
 * Relative paths start at the results directory.
 *
 * @param folder of the jobs' scripts, logs and records
 * @param tools the folder of the jar and the ranks' scripts
 * @param quickStart options with which a JVM starts faster
 * @param retryBefore attempts that failed in earlier launches are tried again
 * @param elements those of all its jobs
 * @param sharesRuns whether an element that has done its own runs takes those of others
 * @param replay null for a launch
 */
public record TaskList(
    int format,
    String folder,
    String tools,
    List<String> quickStart,
    int launch,
    int retryBefore,
    Allotment allotment,
    Surroundings surroundings,
    List<Cell> cells,
    List<Element> elements,
    boolean sharesRuns,
    @Nullable Replay replay) {
  public static final int FORMAT = 1;

  /**
   * What each job has.
   *
   * @param timeLimitSeconds 0 if it was left to the queue
   * @param lanes how many runs go side by side
   * @param isAllocated false where all jobs share one machine
   * @param onComputeNode goes before a command that is too heavy for the job script's own node
   */
  public record Allotment(
      String scheduler,
      long commandTimeoutMillis,
      long timeLimitSeconds,
      int lanes,
      boolean isAllocated,
      List<String> onComputeNode) {}

  /**
   * What is the same for all runs of a campaign.
   *
   * @param packedFiles those of an archive that is reproduced; else empty
   * @param nodeTraceFolder where ranks write on their own node; null for the attempt's folder
   */
  public record Surroundings(
      String campaignFolder,
      String packedFiles,
      List<String> container,
      @Nullable Text nodeTraceFolder) {}

  /**
   * A cell, and how its ranks are started.
   *
   * @param launcherDefaults as NAME=VALUE, for variables that the user has not set
   * @param changedVariables differ from the cell's first launch, so no run may read them
   */
  public record Cell(
      PlannedCell planned,
      String launcherName,
      List<Text> launcher,
      boolean launcherSetsFolder,
      List<String> launcherDefaults,
      List<String> changedVariables) {}

  /** One element of a job's array, counted from 1. */
  public record Element(String label, int index, List<Launch.Share> shares) {
    String name() {
      return Claims.owner(label, index);
    }
  }

  /** Its run is stored in the list's own folder, and the cell's is not touched. */
  public record Replay(@Nullable Integer debuggedRank, @Nullable Memcheck memcheck) {
    public static final Replay PLAIN = new Replay(null, null);

    /** Whether a tool may hold a rank up for any time, so that waiting proves nothing. */
    public boolean mayTakeAnyTime() {
      return debuggedRank != null || memcheck != null;
    }
  }

  public static TaskList read(Path file) throws IOException {
    return Json.read(file, TaskList.class, FORMAT);
  }
}
