package reprise.campaign;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import reprise.kernel.Kernel;

/**
 * What to measure.
 *
 * @param source the file's bytes as they were read
 * @param settings the {@code --set} options
 */
public record Campaign(
    String name,
    Path file,
    byte[] source,
    List<String> settings,
    List<Cell> cells,
    List<Kernel> kernels,
    List<Step> steps) {
  /** One point of an experiment's matrix. */
  public record Cell(String id, Experiment experiment, Map<String, String> point) {}

  /** Where relative paths start. */
  public Path folder() {
    return folderOf(file);
  }

  public static Path folderOf(Path file) {
    return requireNonNull(file.toAbsolutePath().getParent());
  }
}
