package reprise.kernel;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * The distances between graphs in one slice. Graphs with equal features form a class.
 *
 * @param distances between classes: the lower triangle, row by row
 */
public record SliceDistances(int[] classOfGraph, int classes, double[] distances) {
  /** Each worker has a Gram matrix of its own; together they stay within this many entries. */
  private static final int GRAM_BUDGET = 16_000_000;

  public static SliceDistances compute(List<LabelledSlice.Packed> slices, Kernel kernel) {
    long bytes =
        slices.stream().mapToLong(LabelledSlice.Packed::vertices).sum()
            * kernel.featuresPerVertex()
            * Long.BYTES;
    return compute(
        slices,
        kernel,
        (int) Math.min(ShardedFeatures.SHARDS, 1 + bytes / (Runtime.getRuntime().maxMemory() / 4)));
  }

  /** Each pass finds all features again, and holds only its share of them. */
  static SliceDistances compute(List<LabelledSlice.Packed> slices, Kernel kernel, int passes) {
    var classOfDigest = new LongIntHashMap();
    int[] classOfGraph = new int[slices.size()];
    List<LabelledSlice.Packed> distinct = new ArrayList<>();
    List<ShardedFeatures> vectors = new ArrayList<>();
    BiFunction<List<LabelledSlice.Packed>, Integer, List<ShardedFeatures>> features =
        (graphs, pass) ->
            graphs.parallelStream()
                .map(graph -> ShardedFeatures.of(kernel.features(graph.unpack()), pass, passes))
                .toList();
    int graph = 0;
    for (ShardedFeatures vector : features.apply(slices, 0)) {
      if (classOfDigest.putIfAbsent(vector.digest(), distinct.size())) {
        distinct.add(slices.get(graph));
        vectors.add(vector);
      }
      classOfGraph[graph++] = classOfDigest.get(vector.digest());
    }
    long[] gram = new long[GramAccumulator.rowStart(distinct.size())];
    for (int pass = 0; pass < passes && distinct.size() > 1; pass++) {
      addProducts(pass == 0 ? vectors : features.apply(distinct, pass), gram);
      vectors.clear();
    }
    return new SliceDistances(classOfGraph, distinct.size(), distances(gram, distinct.size()));
  }

  private static double[] distances(long[] gram, int classes) {
    double[] distances = new double[pairs(classes)];
    for (int a = 0, pair = 0; a < classes; a++) {
      int row = GramAccumulator.rowStart(a);
      for (int b = 0; b < a; b++) {
        distances[pair++] =
            Math.sqrt(
                (double)
                    (gram[row + a] + gram[GramAccumulator.rowStart(b) + b] - 2 * gram[row + b]));
      }
    }
    return distances;
  }

  private static void addProducts(List<ShardedFeatures> vectors, long[] gram) {
    int workers =
        Math.min(
            Math.max(1, GRAM_BUDGET / gram.length),
            Math.min(ShardedFeatures.SHARDS, Runtime.getRuntime().availableProcessors()));
    List<long[]> parts =
        IntStream.range(0, workers)
            .parallel()
            .mapToObj(
                worker -> {
                  var accumulator = new GramAccumulator(vectors);
                  for (int shard = worker; shard < ShardedFeatures.SHARDS; shard += workers) {
                    accumulator.addShard(shard);
                  }
                  return accumulator.gram();
                })
            .toList();
    parts.forEach(part -> Arrays.setAll(gram, entry -> gram[entry] + part[entry]));
  }

  public static int pairs(int classes) {
    return classes * (classes - 1) / 2;
  }

  /** The place of two different classes in a lower triangle. */
  public static int pair(int a, int b) {
    return pairs(Math.max(a, b)) + Math.min(a, b);
  }

  public double betweenClasses(int a, int b) {
    return a == b ? 0 : distances[pair(a, b)];
  }

  public double betweenGraphs(int a, int b) {
    return betweenClasses(classOfGraph[a], classOfGraph[b]);
  }
}
