package reprise.profile;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import reprise.files.ByteReader;
import reprise.files.ByteWriter;
import reprise.files.DamagedFileException;
import reprise.model.Operation;
import reprise.model.RankLog;
import reprise.model.RunModel;

/** Adds up a profile: the ranks of a run, and then the runs of a cell. */
public final class ProfileTotals {
  private static final int CALLS = 0;
  private static final int BYTES = 1;
  private static final int NANOSECONDS = 2;
  private static final int QUANTITIES = 3;
  private static final int MOST_ROWS = 64;

  /** Of the ranks that called a function at all. */
  private static final class Use {
    long ranks;
    final long[] least = {Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};
    final long[] sum = new long[QUANTITIES];
    final long[] most = new long[QUANTITIES];

    void add(long moreRanks, long[] theirLeast, long[] theirSum, long[] theirMost) {
      ranks += moreRanks;
      Arrays.setAll(least, i -> Math.min(least[i], theirLeast[i]));
      Arrays.setAll(sum, i -> sum[i] + theirSum[i]);
      Arrays.setAll(most, i -> Math.max(most[i], theirMost[i]));
    }
  }

  private final int worldSize;
  private final int ranksPerRow;
  private final int rows;
  private final Map<String, Use> functions = new TreeMap<>();

  /** By the number of bits in the size. */
  private final long[] sizes = new long[Long.SIZE + 1];

  private final long[] messages;
  private final long[] bytes;
  private final TimeTotals time = new TimeTotals(0);
  private int runs = 1;

  private ProfileTotals(int worldSize) {
    this.worldSize = worldSize;
    ranksPerRow = (worldSize - 1) / MOST_ROWS + 1;
    rows = (worldSize - 1) / ranksPerRow + 1;
    messages = new long[rows * rows];
    bytes = new long[rows * rows];
  }

  /** The calls at the {@code leftOut} sites are a profiler's own. */
  public static ProfileTotals of(RunModel run, BitSet leftOut, TimeTotals time) {
    var totals = new ProfileTotals(run.ranks().size());
    totals.time.add(time);
    for (int rank = 0; rank < run.ranks().size(); rank++) {
      totals.addRank(rank, run, leftOut);
    }
    return totals;
  }

  /** Received bytes count under the call that completes the receive. */
  private void addRank(int rank, RunModel run, BitSet leftOut) {
    RankLog log = run.ranks().get(rank);
    long[][] atSite = new long[run.sites().size()][QUANTITIES];
    for (int row = 0; row < log.firstPending(); row++) {
      Operation operation = log.operation(row);
      long[] use = atSite[log.site(row)];
      if (operation.isSend()
          || operation == Operation.RECEIVED
          || operation == Operation.COLLECTIVE) {
        use[BYTES] += log.amount(row);
      }
      if (operation.isSend() && !leftOut.get(log.site(row))) {
        addMessage(rank, log.worldPeer(row), log.amount(row));
      }
      if (log.startsCall(row)) {
        use[CALLS]++;
        use[NANOSECONDS] += log.end(row) - log.start(row);
      }
    }
    for (RankLog.FoldedCalls folded : log.folded) {
      atSite[folded.site()][CALLS] += folded.calls();
      atSite[folded.site()][NANOSECONDS] += folded.nanoseconds();
    }

    Map<String, long[]> byFunction = new HashMap<>();
    for (int site = 0; site < atSite.length; site++) {
      long[] use = atSite[site];
      if (use[CALLS] > 0 && !leftOut.get(site)) {
        long[] sum =
            byFunction.computeIfAbsent(
                run.sites().get(site).function(), unused -> new long[QUANTITIES]);
        Arrays.setAll(sum, i -> sum[i] + use[i]);
      }
    }
    byFunction.forEach(
        (function, use) ->
            functions.computeIfAbsent(function, unused -> new Use()).add(1, use, use, use));
  }

  private void addMessage(int from, int to, long size) {
    sizes[Long.SIZE - Long.numberOfLeadingZeros(size)]++;
    int pair = from / ranksPerRow * rows + to / ranksPerRow;
    messages[pair]++;
    bytes[pair] += size;
  }

  /** Runs of another size, which only {@code analyze} can be given, are left out. */
  public void addRun(ProfileTotals run) {
    if (run.worldSize != worldSize) {
      return;
    }
    runs += run.runs;
    time.add(run.time);
    run.functions.forEach(
        (function, use) ->
            functions
                .computeIfAbsent(function, unused -> new Use())
                .add(use.ranks, use.least, use.sum, use.most));
    Arrays.setAll(sizes, i -> sizes[i] + run.sizes[i]);
    Arrays.setAll(messages, i -> messages[i] + run.messages[i]);
    Arrays.setAll(bytes, i -> bytes[i] + run.bytes[i]);
  }

  public Profile summary() {
    List<Profile.FunctionUse> uses =
        functions.entrySet().stream()
            .map(
                use ->
                    new Profile.FunctionUse(
                        use.getKey(),
                        spread(use.getValue(), CALLS, 1),
                        spread(use.getValue(), BYTES, 1),
                        spread(use.getValue(), NANOSECONDS, 1e9)))
            .sorted(Comparator.comparingDouble(use -> -use.seconds().mean()))
            .toList();
    List<Profile.SizeClass> classes =
        IntStream.range(0, Long.SIZE)
            .filter(bits -> sizes[bits] > 0)
            .mapToObj(
                bits ->
                    new Profile.SizeClass(
                        (1L << bits) >>> 1, (1L << bits) - 1, perRun(sizes[bits])))
            .toList();
    return new Profile(
        uses,
        classes,
        new Profile.Traffic(ranksPerRow, table(messages), table(bytes)),
        time.meanOver((long) runs * worldSize));
  }

  private Spread spread(Use use, int quantity, double unit) {
    long ranks = (long) runs * worldSize;
    return new Spread(
        use.ranks < ranks ? 0 : (double) use.least[quantity] / unit,
        (double) use.sum[quantity] / unit / (double) ranks,
        (double) use.most[quantity] / unit);
  }

  private double perRun(long total) {
    return (double) total / runs;
  }

  private List<List<Double>> table(long[] totals) {
    return IntStream.range(0, rows)
        .mapToObj(
            row ->
                Arrays.stream(totals, row * rows, (row + 1) * rows).mapToObj(this::perRun).toList())
        .toList();
  }

  /** Writes the totals of one run. */
  public void writeTo(ByteWriter out) {
    out.unsigned(worldSize);
    out.unsigned(functions.size());
    functions.forEach(
        (function, use) -> {
          out.text(function);
          out.unsigned(use.ranks);
          Stream.of(use.least, use.sum, use.most)
              .flatMapToLong(Arrays::stream)
              .forEach(out::unsigned);
        });
    Stream.of(sizes, messages, bytes).flatMapToLong(Arrays::stream).forEach(out::unsigned);
    time.writeTo(out);
  }

  public static ProfileTotals read(ByteReader in) throws DamagedFileException {
    var totals = new ProfileTotals(in.inRange(in.unsigned(), 1, Integer.MAX_VALUE));
    for (int left = in.count(); left > 0; left--) {
      var use = new Use();
      totals.functions.put(in.text(), use);
      use.ranks = in.unsigned();
      fill(in, use.least, use.sum, use.most);
    }
    fill(in, totals.sizes, totals.messages, totals.bytes);
    totals.time.add(TimeTotals.read(in));
    return totals;
  }

  private static void fill(ByteReader in, long[]... arrays) throws DamagedFileException {
    for (long[] array : arrays) {
      for (int i = 0; i < array.length; i++) {
        array[i] = in.unsigned();
      }
    }
  }
}
