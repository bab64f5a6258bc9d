package reprise.pickle;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.razorvine.pickle.PickleException;
import reprise.files.BadInputException;

/** ANACIN-X's kernel distance time series: a matrix between runs for each slice and kernel. */
public final class Kdts {
  private static final int MOST_RUNS = 2000;
  private static final int MOST_MATRICES = 100_000;

  /** A symmetric matrix, row by row. */
  public record Matrix(int size, double[] values) {
    public double at(int row, int column) {
      return values[row * size + column];
    }
  }

  private final Path file;
  private final SortedMap<Integer, Map<String, Matrix>> slices = new TreeMap<>();
  private final Map<Integer, Double> endSeconds = new HashMap<>();

  /** A pickle can name one array any number of times. */
  private final IdentityHashMap<Object, Matrix> decoded = new IdentityHashMap<>();

  private int runs;
  private int matrices;

  private Kdts(Path file) {
    this.file = file;
  }

  public static Kdts read(Path file) throws IOException {
    var kdts = new Kdts(file);
    try {
      kdts.addSlices((Map<?, ?>) DataUnpickler.read(file));
    } catch (BadInputException e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw kdts.refusal(String.valueOf(e.getMessage()));
    } catch (FileSystemException e) {
      throw e;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw kdts.refusal(
          e instanceof PickleException || e instanceof IOException
              ? "it is damaged, or no pickle"
              : "it is damaged, or does not map slices to 'kernel_distance' matrices");
    }
    return kdts;
  }

  private void addSlices(Map<?, ?> bySlice) {
    bySlice.forEach((index, content) -> addSlice((Integer) index, (Map<?, ?>) content));
    if (slices.isEmpty() || kernels().isEmpty()) {
      throw refusal("it holds no distances");
    }
    if (slices.values().stream().map(Map::keySet).distinct().count() > 1) {
      throw refusal("its slices have different kernels");
    }
  }

  private void addSlice(int index, Map<?, ?> content) {
    Map<String, Matrix> byKernel = new TreeMap<>();
    ((Map<?, ?>) requireNonNull(content.get("kernel_distance")))
        .forEach(
            (key, array) ->
                byKernel.put(
                    kernelId((Object[]) key),
                    decoded.computeIfAbsent(array, unused -> matrix((NumpyObject) array))));
    matrices += byKernel.size();
    if (matrices > MOST_MATRICES) {
      throw refusal("it has more than the limit of " + MOST_MATRICES + " matrices");
    }
    slices.put(index, byKernel);
    if (content.get("wall_time") instanceof Map<?, ?> byRun
        && byRun.get(0) instanceof Map<?, ?> times) {
      Object end = times.get("max_wall_time");
      double seconds =
          end instanceof NumpyObject numpy
              ? numpy.scalar()
              : end instanceof Number plain ? plain.doubleValue() : Double.NaN;
      if (Double.isFinite(seconds)) {
        endSeconds.put(index, seconds);
      }
    }
  }

  /** ('wlst', 'logical_time', 5) is wl-logical_time-5. The id goes into file names and tables. */
  private String kernelId(Object[] key) {
    String id =
        Arrays.stream(key)
            .map(part -> part instanceof String || part instanceof Integer ? part.toString() : "?")
            .collect(joining("-"))
            .replaceFirst("^wlst-", "wl-");
    if (!id.matches("\\w[\\w-]{0,60}")) {
      throw refusal("a kernel is not named like ('wlst', 'logical_time', 5)");
    }
    return id;
  }

  private Matrix matrix(NumpyObject array) {
    int[] shape = array.shape();
    var matrix = new Matrix(shape[0], array.elements());
    runs = runs == 0 ? matrix.size() : runs;
    if (runs > MOST_RUNS) {
      throw refusal("it has more than the limit of " + MOST_RUNS + " runs");
    }
    if (runs < 1
        || !Arrays.equals(shape, new int[] {runs, runs})
        || matrix.values().length != runs * runs) {
      throw refusal("its matrices are not all square and of one size");
    }
    for (int a = 0; a < runs; a++) {
      for (int b = 0; b <= a; b++) {
        double distance = matrix.at(a, b);
        if (!(distance >= 0 && distance < 1e100)
            || distance != matrix.at(b, a)
            || (a == b && distance != 0)) {
          throw refusal(
              "the entry for runs "
                  + (b + 1)
                  + " and "
                  + (a + 1)
                  + " is no distance, or differs from its mirror image");
        }
      }
    }
    return matrix;
  }

  private BadInputException refusal(String cause) {
    return new BadInputException(file + " cannot be read as a kdts.pkl: " + cause);
  }

  public Path file() {
    return file;
  }

  public int runs() {
    return runs;
  }

  public List<Integer> slices() {
    return List.copyOf(slices.keySet());
  }

  public List<String> kernels() {
    return List.copyOf(slices.values().iterator().next().keySet());
  }

  public Matrix matrix(String kernel, int slice) {
    return requireNonNull(requireNonNull(slices.get(slice)).get(kernel));
  }

  /** When each slice ended in the first run, where the file says. */
  public Map<Integer, Double> endSeconds() {
    return endSeconds;
  }

  /** Wall times tell any two runs apart, so kernels on them do not count. */
  public int distinctRuns() {
    List<Matrix> telling =
        slices.values().stream()
            .flatMap(byKernel -> byKernel.entrySet().stream())
            .filter(kernel -> !kernel.getKey().contains("wall_"))
            .map(Map.Entry::getValue)
            .toList();
    return (int)
        IntStream.range(0, runs)
            .filter(
                run ->
                    IntStream.range(0, run)
                        .noneMatch(
                            earlier ->
                                telling.stream().allMatch(matrix -> matrix.at(run, earlier) == 0)))
            .count();
  }
}
