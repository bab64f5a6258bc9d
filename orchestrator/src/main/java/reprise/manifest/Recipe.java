package reprise.manifest;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import reprise.campaign.Text;

/**
 * How to do a cell's runs, whatever becomes of the campaign file. Relative paths start at the
 * results directory, and empty ones are absent.
 *
 * @param inputs a folder to copy into each run's own
 * @param mpi identifies the compiler and MPI library that the tracer was built with
 * @param verified the SHA-256 that each of the program's files must still have
 * @param environmentDigest of the values of {@code ${env.NAME}}, which are not stored
 */
public record Recipe(
    String executable,
    List<Text> arguments,
    Map<String, Text> env,
    String inputs,
    String stdin,
    String tracer,
    String mpi,
    long timeoutMillis,
    Map<String, String> verified,
    List<OutsideFile> outsideFiles,
    String environmentDigest) {

  /**
   * A file that an argument names and that is not copied.
   *
   * @param digest its SHA-256, or {@link #ABSENT}
   * @param mark where the runner notes that runs write to it
   */
  public record OutsideFile(String path, String digest, String mark) {
    public static final String ABSENT = "absent";
  }

  public static List<String> environmentNames(List<Text> arguments, Map<String, Text> env) {
    return Stream.concat(arguments.stream(), env.values().stream())
        .flatMap(Text::environmentNames)
        .distinct()
        .sorted()
        .toList();
  }
}
