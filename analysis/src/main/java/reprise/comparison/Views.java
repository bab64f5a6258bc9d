package reprise.comparison;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import reprise.files.Json;

/**
 * What only figures need of a comparison.
 *
 * @param points by kernel and for each slice, distances at even steps through its sorted pairs
 * @param heatMap under the first kernel
 */
public record Views(int format, Map<String, List<List<Double>>> points, @Nullable HeatMap heatMap) {
  public static final int FORMAT = 1;
  public static final String FILE = "views.json";
  public static final Views NONE = new Views(FORMAT, Map.of(), null);

  /**
   * The distances between whole runs, with similar runs side by side.
   *
   * @param runs their numbers; every n-th of a large cell's
   * @param rows a letter for each distance, from b for {@code least} to z for {@code greatest}; a
   *     is 0
   */
  public record HeatMap(List<Integer> runs, double least, double greatest, List<String> rows) {
    static char letter(double distance, double least, double greatest) {
      return distance == 0
          ? 'a'
          : (char) ('b' + (int) Math.round((distance - least) / (greatest - least) * ('z' - 'b')));
    }

    /** From 0 for the least to 1 for the greatest, and below 0 for no distance at all. */
    public double share(int row, int column) {
      return (rows.get(row).charAt(column) - 'b') / (double) ('z' - 'b');
    }
  }

  static Views of(List<KernelSeries> kernels) {
    Map<String, List<List<Double>>> points = new TreeMap<>();
    kernels.forEach(kernel -> points.put(kernel.id, kernel.points()));
    return new Views(FORMAT, points, kernels.isEmpty() ? null : kernels.get(0).heatMap());
  }

  public static Views read(Path folder) throws IOException {
    return Json.read(folder.resolve(FILE), Views.class, FORMAT);
  }
}
