package reprise.kernel;

/**
 * A slice's features in some shards, grouped by their leading bits so that cores can share the
 * work.
 *
 * @param digest equal for equal feature vectors, whichever shards are kept
 */
record ShardedFeatures(long[] features, int[] shardStarts, long digest) {
  private static final int SHARD_BITS = 6;
  static final int SHARDS = 1 << SHARD_BITS;

  /** Keeps the shards that belong to one of several passes. */
  static ShardedFeatures of(long[] features, int pass, int passes) {
    int[] starts = new int[SHARDS + 1];
    long digest = 0;
    for (long feature : features) {
      starts[shardOf(feature) + 1]++;
      digest += feature;
    }
    boolean[] isKept = new boolean[SHARDS];
    for (int shard = 0; shard < SHARDS; shard++) {
      isKept[shard] = shard * passes / SHARDS == pass;
      starts[shard + 1] = starts[shard] + (isKept[shard] ? starts[shard + 1] : 0);
    }
    int[] next = starts.clone();
    long[] grouped = new long[starts[SHARDS]];
    for (long feature : features) {
      if (isKept[shardOf(feature)]) {
        grouped[next[shardOf(feature)]++] = feature;
      }
    }
    return new ShardedFeatures(grouped, starts, digest);
  }

  private static int shardOf(long feature) {
    return (int) (feature >>> (Long.SIZE - SHARD_BITS));
  }
}
