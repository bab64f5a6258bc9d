package reprise.graph;

import reprise.model.MpiLaunch;

/** 64-bit hashes that stand in for labels and identities. Stored graphs depend on these values. */
public final class Hash {
  private Hash() {}

  /** A bijection that spreads every bit, so that a sum of results is a hash of a multiset. */
  public static long of(long value) {
    long z = value + 0x9E3779B97F4A7C15L;
    z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
    return z ^ (z >>> 31);
  }

  public static long of(long first, long second) {
    return of(of(first) ^ (second * 0xD6E8FEB86659FD93L));
  }

  public static long of(long first, long second, long third) {
    return of(of(first, second), third);
  }

  /** At half the cost, for a first value that is a hash already. */
  public static long extend(long hash, long value) {
    return of(hash + value * 0xD6E8FEB86659FD93L);
  }

  public static long of(String text) {
    long hash = text.length();
    for (int i = 0; i < text.length(); i++) {
      hash = of(hash ^ text.charAt(i));
    }
    return hash;
  }

  /**
   * Tells the same thing in two MPI launches apart. The first leaves it as it is, so that a run
   * that failed there can be compared with those that went on.
   */
  static long inLaunch(long hash, int launch) {
    return launch == MpiLaunch.FIRST ? hash : of(hash, launch);
  }

  /** Two numbers in one, without loss. */
  public static long pack(int high, int low) {
    return (long) high << Integer.SIZE | Integer.toUnsignedLong(low);
  }
}
