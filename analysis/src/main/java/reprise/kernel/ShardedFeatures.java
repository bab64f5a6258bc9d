package reprise.kernel;

/**
 * A slice's features, grouped by their leading bits so that cores can share the work.
 *
 * @param digest equal for equal feature vectors
 */
record ShardedFeatures(long[] features, int[] shardStarts, long digest) {
  private static final int SHARD_BITS = 6;
  static final int SHARDS = 1 << SHARD_BITS;

  static ShardedFeatures of(long[] features) {
    int[] starts = new int[SHARDS + 1];
    long digest = 0;
    for (long feature : features) {
      starts[shardOf(feature) + 1]++;
      digest += feature;
    }
    for (int shard = 0; shard < SHARDS; shard++) {
      starts[shard + 1] += starts[shard];
    }
    int[] next = starts.clone();
    long[] grouped = new long[features.length];
    for (long feature : features) {
      grouped[next[shardOf(feature)]++] = feature;
    }
    return new ShardedFeatures(grouped, starts, digest);
  }

  private static int shardOf(long feature) {
    return (int) (feature >>> (Long.SIZE - SHARD_BITS));
  }
}
