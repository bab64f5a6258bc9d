package reprise.factor;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import reprise.files.ByteReader;
import reprise.files.ByteWriter;
import reprise.files.DamagedFileException;
import reprise.files.FormatVersion;

/** What a run's processes took from outside. docs/formats.md describes the file. */
public record FactorRecord(Path file, List<TakingProcess> processes) {
  public static final String FILE = "factors.bin";
  static final long SECOND_NANOS = 1_000_000_000;
  private static final byte[] SIGNATURE = "RPRF".getBytes(US_ASCII);
  private static final int FORMAT = 1;
  private static final int IS_RANK = 1;
  private static final int IS_CUT = 2;
  private static final int HAS_ASKED_FOR_ID = 4;
  private static final int IS_ONLY_STARTING = 8;
  private static final int STARTS_UNSEEN = 16;
  private static final int PRINTS_ERRORS = 32;
  private static final int THREADS_SHIFT = 8;

  /** No head of a process or of a series is longer. */
  private static final int LONGEST_HEAD = 256;

  /** Some MPI libraries count from 1970. No machine has been up for these thirty years. */
  private static final long EARLIEST_DATE_NANOS = SECOND_NANOS * SECOND_NANOS;

  /** A process, by the name that it has in every run. */
  public record TakingProcess(String name, int flags, long id, List<Series> series) {
    boolean isRank() {
      return (flags & IS_RANK) != 0;
    }

    boolean hasAskedForId() {
      return (flags & HAS_ASKED_FOR_ID) != 0;
    }
  }

  /**
   * What one thread and library got through one channel. Its values lie in the file, at {@code
   * offset}.
   */
  public record Series(
      long key, Channel channel, long count, long first, long last, long offset, int size) {
    boolean holdsDates() {
      return channel.nature() == Channel.Nature.DATE
          || (channel.unitNanos() > 0 && first > EARLIEST_DATE_NANOS / channel.unitNanos());
    }
  }

  /**
   * Empty if the run was not recorded, as under Reprise 0.2.0 and with {@code tracing: off}, or if
   * the record is another user's.
   */
  public static Optional<FactorRecord> read(Path folder) throws IOException {
    Path file = folder.resolve(FILE);
    if (!Files.isReadable(file)) {
      return Optional.empty();
    }
    List<TakingProcess> processes = new ArrayList<>();
    try (FileChannel in = FileChannel.open(file)) {
      var heads = new Heads(file, in);
      heads.checkSignature();
      for (var next = heads.nextProcess(); next.isPresent(); next = heads.nextProcess()) {
        processes.add(next.get());
      }
    }
    return Optional.of(new FactorRecord(file, processes));
  }

  /** Reads the heads, and passes over the values between them. */
  private static final class Heads {
    private final Path file;
    private final FileChannel in;
    private long position;

    Heads(Path file, FileChannel in) {
      this.file = file;
      this.in = in;
    }

    private ByteReader ahead() throws IOException {
      return new ByteReader(file, bytesAt(in, position, LONGEST_HEAD));
    }

    void checkSignature() throws IOException {
      ByteReader head = ahead();
      for (byte expected : SIGNATURE) {
        if (head.nextByte() != expected) {
          throw head.damaged("it is no record of factors");
        }
      }
      FormatVersion.require(file, head.unsignedInt(), FORMAT);
      position += head.position();
    }

    Optional<TakingProcess> nextProcess() throws IOException {
      ByteReader head = ahead();
      String name = head.text();
      if (name.isEmpty()) {
        return Optional.empty();
      }
      // It becomes a file's name, and may come from somebody's archive.
      if (!name.matches("[\\w+-][\\w.+-]*")) {
        throw head.damaged("a process has an impossible name");
      }
      var process = new TakingProcess(name, head.unsignedInt(), head.unsigned(), new ArrayList<>());
      int count = head.unsignedInt();
      position += head.position();
      while (process.series.size() < count) {
        process.series.add(nextSeries());
      }
      return Optional.of(process);
    }

    private Series nextSeries() throws IOException {
      ByteReader head = ahead();
      long key = head.unsigned();
      var channel =
          new Channel(
              head.unsignedInt(),
              Factor.RECORDED.get(head.inRange(head.unsigned(), 0, Factor.RECORDED.size())),
              Channel.Nature.values()[
                  head.inRange(head.unsigned(), 0, Channel.Nature.values().length)],
              head.unsigned());
      long count = head.unsigned();
      long last = head.signed();
      int size = head.unsignedInt();
      long offset = position + head.position();
      position = offset + size;
      if (position > in.size()) {
        throw new DamagedFileException(file, "it is cut off");
      }
      long first = channel.nature() == Channel.Nature.BYTES ? 0 : head.signed();
      return new Series(key, channel, count, first, last, offset, size);
    }
  }

  private static byte[] bytesAt(FileChannel in, long offset, int most) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(most);
    while (bytes.hasRemaining() && in.read(bytes, offset + bytes.position()) >= 0) {
      // A read may stop short.
    }
    return bytes.hasRemaining() ? Arrays.copyOf(bytes.array(), bytes.position()) : bytes.array();
  }

  byte[] valuesOf(Series series) throws IOException {
    try (FileChannel in = FileChannel.open(file)) {
      return bytesAt(in, series.offset, series.size);
    }
  }

  private Stream<Series> seriesOf(Factor factor) {
    return processes.stream()
        .flatMap(process -> process.series.stream())
        .filter(series -> series.channel.factor() == factor && series.channel.reachesProgram());
  }

  /** Whether there is anything to hand back with this factor. */
  public boolean takes(Factor factor) {
    return gets(factor) || (factor == Factor.CLOCK && hasParallelRegions());
  }

  private boolean gets(Factor factor) {
    return seriesOf(factor).findAny().isPresent()
        || (factor == Factor.RANDOM && processes.stream().anyMatch(TakingProcess::hasAskedForId));
  }

  /** Leaves out what a shell takes as it starts, whatever its script does. */
  public boolean uses(Factor factor) {
    return new FactorRecord(
            file,
            processes.stream().filter(process -> (process.flags & IS_ONLY_STARTING) == 0).toList())
        .gets(factor);
  }

  /** Whether a process started a region of OpenMP, with however many threads. */
  public boolean hasParallelRegions() {
    return processes.stream()
        .flatMap(process -> process.series.stream())
        .anyMatch(series -> !series.channel.reachesProgram());
  }

  /** Whether a process took more than its record could hold. */
  public boolean isCut() {
    return processes.stream().anyMatch(process -> (process.flags & IS_CUT) != 0);
  }

  public boolean hasRanks() {
    return processes.stream().anyMatch(TakingProcess::isRank);
  }

  /** Whether a statically linked program was started, of which nothing is recorded. */
  public boolean missesProgram() {
    return processes.stream().anyMatch(process -> (process.flags & STARTS_UNSEEN) != 0);
  }

  /** Whether it is known that the order of the lines on standard error is one process's own. */
  public boolean hasOneWriterOfErrors() {
    return !hasRanks()
        && processes.stream().filter(process -> (process.flags & PRINTS_ERRORS) != 0).count() == 1;
  }

  /** The most that one process had at a time. */
  public int mostThreads() {
    return processes.stream()
        .mapToInt(process -> process.flags >>> THREADS_SHIFT)
        .reduce(1, Math::max);
  }

  /**
   * How often the clock was read, in each series. Where there are ranks only those count, since a
   * script around them polls as it happens to.
   */
  public Map<String, Long> readingsOfProgram() {
    boolean hasRanks = hasRanks();
    Map<String, Long> readings = new TreeMap<>();
    for (TakingProcess process : processes) {
      for (Series series : process.series) {
        if ((process.isRank() || !hasRanks) && series.channel.unitNanos() > 0) {
          readings.put(process.name + " " + series.key + " " + series.channel.id(), series.count);
        }
      }
    }
    return readings;
  }

  public LongStream processIds() {
    return processes.stream().mapToLong(TakingProcess::id);
  }

  /** Of the first and the last date that each thread got, in seconds since 1970. */
  public LongSummaryStatistics dates() {
    return seriesOf(Factor.CLOCK)
        .filter(Series::holdsDates)
        .flatMapToLong(
            series ->
                LongStream.of(series.first, series.last)
                    .map(time -> time * series.channel.unitNanos() / SECOND_NANOS))
        .summaryStatistics();
  }

  /** Whether two runs got the very same of a factor. */
  public boolean agreesWith(FactorRecord other, Factor factor) throws IOException {
    List<Series> own = seriesOf(factor).toList();
    List<Series> others = other.seriesOf(factor).toList();
    if (own.size() != others.size()
        || (factor == Factor.RANDOM && !askedIds().equals(other.askedIds()))) {
      return false;
    }
    for (int at = 0; at < own.size(); at++) {
      if (!Arrays.equals(valuesOf(own.get(at)), other.valuesOf(others.get(at)))) {
        return false;
      }
    }
    return true;
  }

  private List<Long> askedIds() {
    return processes.stream().filter(TakingProcess::hasAskedForId).map(TakingProcess::id).toList();
  }

  /** For others to read: random bytes may be someone's key. */
  public void writeWithoutRandomBytes(OutputStream out) throws IOException {
    out.write(SIGNATURE);
    out.write(FORMAT);
    for (TakingProcess process : processes) {
      List<Series> kept =
          process.series.stream()
              .filter(
                  series ->
                      series.channel.nature() != Channel.Nature.BYTES
                          || !series.channel.reachesProgram())
              .toList();
      var bytes = new ByteWriter();
      bytes.text(process.name);
      LongStream.of(process.flags, process.id, kept.size()).forEach(bytes::unsigned);
      for (Series series : kept) {
        Channel channel = series.channel;
        LongStream.of(
                series.key,
                channel.id(),
                channel.factor().ordinal(),
                channel.nature().ordinal(),
                channel.unitNanos(),
                series.count)
            .forEach(bytes::unsigned);
        bytes.signed(series.last);
        bytes.bytes(valuesOf(series));
      }
      out.write(bytes.toArray());
    }
    out.write(0);
  }
}
