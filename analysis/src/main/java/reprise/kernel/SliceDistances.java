package reprise.kernel;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import reprise.slice.SlicedRuns;

/**
 * The distances between graphs in one slice. Graphs with equal features form a class.
 *
 * @param squares exact squared distances between classes: the lower triangle, row by row
 */
public record SliceDistances(int[] classOfGraph, int classes, long[] squares) {
  /** Each worker has a Gram matrix of its own; together they stay within this many entries. */
  private static final int GRAM_BUDGET = 16_000_000;

  public static SliceDistances compute(SlicedRuns runs, int sliceIndex, Kernel kernel) {
    return between(
        runs.graphs().parallelStream()
            .map(graph -> ShardedFeatures.of(kernel.features(graph, runs.slice(graph, sliceIndex))))
            .toList());
  }

  private static SliceDistances between(List<ShardedFeatures> graphs) {
    var classOfDigest = new LongIntHashMap();
    List<ShardedFeatures> distinct = new ArrayList<>();
    int[] classOfGraph = new int[graphs.size()];
    for (int i = 0; i < classOfGraph.length; i++) {
      ShardedFeatures features = graphs.get(i);
      if (classOfDigest.putIfAbsent(features.digest(), distinct.size())) {
        distinct.add(features);
      }
      classOfGraph[i] = classOfDigest.get(features.digest());
    }
    int classes = distinct.size();
    long[] squares = new long[pairs(classes)];
    if (classes > 1) {
      long[] gram = gram(distinct);
      for (int a = 0, pair = 0; a < classes; a++) {
        int row = GramAccumulator.rowStart(a);
        for (int b = 0; b < a; b++) {
          squares[pair++] =
              gram[row + a] + gram[GramAccumulator.rowStart(b) + b] - 2 * gram[row + b];
        }
      }
    }
    return new SliceDistances(classOfGraph, classes, squares);
  }

  private static long[] gram(List<ShardedFeatures> vectors) {
    int affordable = Math.max(1, GRAM_BUDGET / GramAccumulator.rowStart(vectors.size()));
    int workers =
        Math.min(
            affordable,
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
    long[] total = parts.get(0);
    for (long[] part : parts.subList(1, workers)) {
      Arrays.setAll(total, entry -> total[entry] + part[entry]);
    }
    return total;
  }

  public static int pairs(int classes) {
    return classes * (classes - 1) / 2;
  }

  public long squareBetweenClasses(int a, int b) {
    return a == b ? 0 : squares[pairs(Math.max(a, b)) + Math.min(a, b)];
  }

  public double betweenGraphs(int a, int b) {
    return Math.sqrt((double) squareBetweenClasses(classOfGraph[a], classOfGraph[b]));
  }
}
