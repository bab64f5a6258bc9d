package reprise.manifest;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reprise.campaign.Observation;
import reprise.campaign.Text;

/**
 * How to do a cell's runs, whatever becomes of the campaign file. Relative paths start at the
 * results directory, and empty ones are absent.
 *
 * @param script shell code to run in place of the executable
 * @param tracer null if tracing is off
 * @param recorder null for a pattern, which reads nothing, and where there is no C compiler
 */
public record Recipe(
    String executable,
    List<Text> arguments,
    String script,
    Map<String, Text> env,
    long timeoutMillis,
    RunFiles files,
    @Nullable Tracer tracer,
    @Nullable Recorder recorder,
    Observation observation,
    Guard guard) {
  /** A pattern is the only program that lies in the results directory. */
  @JsonIgnore
  public boolean isPattern() {
    return script.isEmpty() && !executable.startsWith("/");
  }

  /** For runs that join those of Reprise 0.1.0, and start with the same files as those did. */
  public Recipe joining(String theirInputs) {
    return new Recipe(
        executable,
        arguments,
        script,
        env,
        timeoutMillis,
        new RunFiles(theirInputs, files.stdin(), files.links(), null),
        tracer,
        recorder == null
            ? null
            : new Recorder(
                recorder.library(),
                recorder.rankLibrary(),
                recorder.sealer(),
                recorder.needsRelay(),
                true),
        observation,
        guard);
  }

  /**
   * What records a run's reads.
   *
   * @param rankLibrary differs from {@code library} where the ranks run in a container
   * @param needsRelay the program has to be started by a process that has the recorder, which then
   *     provides what the program or the loader would look for unseen
   * @param hasUnrecordedRuns some runs are from Reprise 0.1.0, which gave them only their inputs
   */
  public record Recorder(
      String library,
      String rankLibrary,
      String sealer,
      boolean needsRelay,
      boolean hasUnrecordedRuns) {}

  /**
   * The rest of a folder of which {@code inputs} holds the small files.
   *
   * @param largeFiles a folder whose files each run gets links to
   * @param alias what the user's shell calls the folder
   */
  public record FrozenFolder(String largeFiles, String alias) {}

  /**
   * What a run's folder starts with.
   *
   * @param inputs a folder to copy
   * @param links targets by their names
   * @param frozen set if a run starts with all of the campaign's folder, as it was at the launch
   */
  public record RunFiles(
      String inputs, String stdin, Map<String, String> links, @Nullable FrozenFolder frozen) {}

  /**
   * The library to preload.
   *
   * @param mpi identifies the compiler and MPI library that it was built with
   */
  public record Tracer(
      String library,
      String mpi,
      String mpiVersion,
      String compilerVersion,
      boolean callPaths,
      long noiseMicros) {}

  /**
   * What jobs check, so that a cell never mixes two programs.
   *
   * @param verified the SHA-256 that each of the program's files must still have
   * @param environmentDigest of the values of {@code ${env.NAME}}, which are not stored
   */
  public record Guard(
      Map<String, String> verified,
      List<String> environmentNames,
      String environmentDigest,
      Linkage linkage) {}
}
