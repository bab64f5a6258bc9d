package reprise.kernel;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Arrays;
import java.util.List;

/**
 * Sums the products of feature counts, one shard at a time, through an inverted index.
 *
 * <p>Distances do not change when one vector is taken from all. So where most vectors share a
 * feature's count it is taken away, and only the few that differ cost anything.
 */
final class GramAccumulator {
  private static final int NONE = -1;

  private final List<ShardedFeatures> vectors;
  private final int size;

  /** The lower triangle with the diagonal, row by row. */
  private final long[] gram;

  private final LongIntHashMap latestPosting = new LongIntHashMap();
  private final IntArrayList postingVectors = new IntArrayList();
  private final IntArrayList postingCounts = new IntArrayList();
  private final IntArrayList earlierPostings = new IntArrayList();

  /** The vectors that have the feature at hand, in descending order, and how often. */
  private final int[] holders;

  private final long[] counts;
  private final long[] denseCounts;

  GramAccumulator(List<ShardedFeatures> vectors) {
    this.vectors = vectors;
    size = vectors.size();
    gram = new long[rowStart(size)];
    holders = new int[size];
    counts = new long[size];
    denseCounts = new long[size];
  }

  static int rowStart(int row) {
    return row * (row + 1) / 2;
  }

  long[] gram() {
    return gram;
  }

  void addShard(int shard) {
    latestPosting.clear();
    postingVectors.elementsCount = 0;
    postingCounts.elementsCount = 0;
    earlierPostings.elementsCount = 0;
    for (int vector = 0; vector < size; vector++) {
      ShardedFeatures sharded = vectors.get(vector);
      for (int i = sharded.shardStarts()[shard]; i < sharded.shardStarts()[shard + 1]; i++) {
        index(sharded.features()[i], vector);
      }
    }
    for (var feature : latestPosting) {
      int held = 0;
      for (int posting = feature.value; posting != NONE; posting = earlierPostings.get(posting)) {
        holders[held] = postingVectors.get(posting);
        counts[held++] = postingCounts.get(posting);
      }
      addProducts(2 * held > size ? subtractUsualCount(held) : held);
    }
  }

  private void index(long feature, int vector) {
    int slot = latestPosting.indexOf(feature);
    int latest = latestPosting.indexExists(slot) ? latestPosting.indexGet(slot) : NONE;
    if (latest != NONE && postingVectors.get(latest) == vector) {
      postingCounts.buffer[latest]++;
      return;
    }
    if (latest == NONE) {
      latestPosting.indexInsert(slot, feature, postingVectors.size());
    } else {
      latestPosting.indexReplace(slot, postingVectors.size());
    }
    postingVectors.add(vector);
    postingCounts.add(1);
    earlierPostings.add(latest);
  }

  /** Returns how many vectors differ from the usual count, found by Boyer and Moore's vote. */
  private int subtractUsualCount(int held) {
    Arrays.fill(denseCounts, 0);
    long usual = 0;
    int lead = 0;
    for (int i = 0; i < held; i++) {
      denseCounts[holders[i]] = counts[i];
      usual = lead == 0 ? counts[i] : usual;
      lead += counts[i] == usual ? 1 : -1;
    }
    int differing = 0;
    for (int vector = size - 1; vector >= 0; vector--) {
      if (denseCounts[vector] != usual) {
        holders[differing] = vector;
        counts[differing++] = denseCounts[vector] - usual;
      }
    }
    return differing;
  }

  private void addProducts(int held) {
    for (int i = 0; i < held; i++) {
      int row = rowStart(holders[i]);
      long count = counts[i];
      for (int j = i; j < held; j++) {
        gram[row + holders[j]] += count * counts[j];
      }
    }
  }
}
