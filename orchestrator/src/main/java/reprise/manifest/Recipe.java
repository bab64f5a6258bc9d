package reprise.manifest;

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
 */
public record Recipe(
    String executable,
    List<Text> arguments,
    String script,
    Map<String, Text> env,
    long timeoutMillis,
    RunFiles files,
    @Nullable Tracer tracer,
    Observation observation,
    Guard guard) {

  /**
   * What a run's folder starts with.
   *
   * @param inputs a folder to copy
   * @param links targets by their names
   */
  public record RunFiles(String inputs, String stdin, Map<String, String> links) {}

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
   * @param linkage explains a run that leaves no trace
   */
  public record Guard(
      Map<String, String> verified,
      List<OutsideFile> outsideFiles,
      List<String> environmentNames,
      String environmentDigest,
      String linkage) {}

  /**
   * A file that an argument names and that is not copied.
   *
   * @param digest its SHA-256, or {@link #ABSENT}
   * @param mark where the runner notes that runs write to it
   */
  public record OutsideFile(String path, String digest, String mark) {
    public static final String ABSENT = "absent";
  }
}
