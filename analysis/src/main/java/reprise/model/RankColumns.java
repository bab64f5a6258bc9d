package reprise.model;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import reprise.files.ByteReader;
import reprise.files.ByteWriter;
import reprise.files.Compression;
import reprise.files.DamagedFileException;

/**
 * Stores the rows of consecutive ranks column by column, since neighbours in a column are alike.
 */
final class RankColumns {
  private static final int STARTS_CALL = 0x80;

  /** A reader skips the codes that it does not know. */
  private enum Column {
    OPERATIONS(1),
    SITES(2),
    THREADS(3),
    /** Ticks from the end of the call before. */
    PAUSES(4),
    DURATIONS(5),
    COMMUNICATORS(6),
    PEERS(7),
    /** As the change since the site's previous row, since tags often count. */
    TAGS(8),
    AMOUNTS(9),
    /** As the number of rows back. */
    REFERENCES(10),
    SENT_DIGESTS(11),
    RESULT_DIGESTS(12),
    /** With the shift after each. */
    PLACES(13),
    /** For each rank: its rows, the first that is pending, and whether it has threads. */
    SIZES(14);

    private final int code;

    Column(int code) {
      this.code = code;
    }
  }

  private RankColumns() {}

  static void write(List<RankLog> logs, RunModel run, ByteWriter block) {
    int rows = logs.stream().mapToInt(RankLog::size).sum();
    Map<Column, ByteWriter> columns = new EnumMap<>(Column.class);
    Function<Column, ByteWriter> column =
        name -> columns.computeIfAbsent(name, unused -> new ByteWriter(rows));
    for (RankLog log : logs) {
      ByteWriter sizes = column.apply(Column.SIZES);
      sizes.unsigned(log.size());
      sizes.unsigned(log.firstPending());
      sizes.putByte(log.hasThreads() ? 1 : 0);
      writeCalls(log, run.nanosPerTick(), column);
      writeFields(log, run.sites().size(), column);
    }
    block.unsigned(columns.size());
    columns.forEach(
        (name, content) -> {
          block.unsigned(name.code);
          boolean isTime = name == Column.PAUSES || name == Column.DURATIONS;
          block.bytes(isTime ? Compression.deflateNoise(content) : Compression.deflate(content));
        });
  }

  private static void writeCalls(RankLog log, int tick, Function<Column, ByteWriter> column) {
    ByteWriter operations = column.apply(Column.OPERATIONS);
    ByteWriter sites = column.apply(Column.SITES);
    ByteWriter threads = column.apply(Column.THREADS);
    ByteWriter pauses = column.apply(Column.PAUSES);
    ByteWriter durations = column.apply(Column.DURATIONS);
    long previousEnd = 0;
    for (int row = 0; row < log.size(); row++) {
      operations.putByte(log.operation(row).code() | (log.startsCall(row) ? STARTS_CALL : 0));
      // Where threads interleave, a row need not belong to the call of the row before it.
      if (log.hasThreads()) {
        threads.unsigned(log.thread(row));
      }
      if (log.hasThreads() || log.startsCall(row) || log.operation(row) == Operation.OFFERED) {
        sites.unsigned(log.site(row));
      }
      if (log.hasThreads() || log.startsCall(row)) {
        pauses.signed((log.start(row) - previousEnd) / tick);
        durations.unsigned((log.end(row) - log.start(row)) / tick);
        previousEnd = log.end(row);
      }
    }
  }

  private static void writeFields(RankLog log, int sites, Function<Column, ByteWriter> column) {
    ByteWriter communicators = column.apply(Column.COMMUNICATORS);
    ByteWriter peers = column.apply(Column.PEERS);
    ByteWriter tags = column.apply(Column.TAGS);
    ByteWriter amounts = column.apply(Column.AMOUNTS);
    ByteWriter references = column.apply(Column.REFERENCES);
    ByteWriter sentDigests = column.apply(Column.SENT_DIGESTS);
    ByteWriter resultDigests = column.apply(Column.RESULT_DIGESTS);
    ByteWriter places = column.apply(Column.PLACES);
    int[] tagAtSite = new int[sites];
    for (int row = 0; row < log.size(); row++) {
      if (log.operation(row).hasEnvelope()) {
        communicators.unsigned(log.communicator(row));
        peers.signed(log.peer(row));
        tags.signed((long) log.tag(row) - tagAtSite[log.site(row)]);
        tagAtSite[log.site(row)] = log.tag(row);
      }
      amounts.signed(log.amount(row));
      if (log.operation(row) == Operation.WINDOW) {
        places.signed(log.place(row));
        places.signed(log.shift(row));
      }
      if (log.operation(row).mayHaveDigests()) {
        sentDigests.signed(log.sentDigest(row));
        resultDigests.signed(log.resultDigest(row));
      }
      if (log.operation(row).hasReference()) {
        references.signed(log.reference(row) < 0 ? log.reference(row) : row - log.reference(row));
      }
    }
  }

  /** Reads one rank after another. */
  static final class Reader {
    private final ByteReader[] columns = new ByteReader[Column.values().length];
    private final int[] tagAtSite;
    private final int tick;
    private Row row = new Row();
    private boolean hasThreads;
    private int siteOfCall;

    Reader(ByteReader block, int sites, int tick) throws DamagedFileException {
      Map<Long, ByteReader> byCode = new HashMap<>();
      for (int left = block.count(); left > 0; left--) {
        byCode.put(block.unsigned(), block.inflated());
      }
      for (Column name : Column.values()) {
        columns[name.ordinal()] =
            Optional.ofNullable(byCode.get((long) name.code))
                .orElseThrow(() -> block.damaged("it lacks the column " + name));
      }
      this.tick = tick;
      tagAtSite = new int[sites];
    }

    boolean hasMore() {
      return in(Column.SIZES).hasMore();
    }

    /** {@code emptyLog} makes the log, given its number of rows. */
    RankLog nextRank(IntFunction<RankLog> emptyLog) throws DamagedFileException {
      int size = in(Column.SIZES).unsignedInt();
      int firstPending = in(Column.SIZES).unsignedInt();
      hasThreads = in(Column.SIZES).nextByte() != 0;
      row = new Row();
      siteOfCall = 0;
      Arrays.fill(tagAtSite, 0);
      RankLog log = emptyLog.apply(size);
      for (int number = 0; number < size; number++) {
        if (number == firstPending) {
          log.beginPendingRows();
        }
        log.add(nextRow(number));
      }
      return log;
    }

    private ByteReader in(Column name) {
      return columns[name.ordinal()];
    }

    private Row nextRow(int number) throws DamagedFileException {
      int head = in(Column.OPERATIONS).nextByte();
      row.operation = Operation.of(head & ~STARTS_CALL, in(Column.OPERATIONS));
      row.startsCall = (head & STARTS_CALL) != 0;
      row.thread = hasThreads ? in(Column.THREADS).unsignedInt() : 0;
      if (hasThreads || row.startsCall) {
        siteOfCall = nextSite();
        row.start = row.end + in(Column.PAUSES).signed() * tick;
        row.end = row.start + in(Column.DURATIONS).unsigned() * tick;
      }
      row.site = row.operation == Operation.OFFERED && !hasThreads ? nextSite() : siteOfCall;
      if (row.operation.hasEnvelope()) {
        row.communicator = in(Column.COMMUNICATORS).unsignedInt();
        row.peer = (int) in(Column.PEERS).signed();
        row.tag = (int) (tagAtSite[row.site] + in(Column.TAGS).signed());
        tagAtSite[row.site] = row.tag;
      }
      row.amount = in(Column.AMOUNTS).signed();
      if (row.operation == Operation.WINDOW) {
        row.place = in(Column.PLACES).signed();
        row.shift = in(Column.PLACES).signed();
      }
      row.sentDigest = row.operation.mayHaveDigests() ? (int) in(Column.SENT_DIGESTS).signed() : 0;
      row.resultDigest =
          row.operation.mayHaveDigests() ? (int) in(Column.RESULT_DIGESTS).signed() : 0;
      if (row.operation.hasReference()) {
        int back =
            in(Column.REFERENCES)
                .inRange(in(Column.REFERENCES).signed(), RankLog.UNKNOWN_REQUEST, number + 1);
        row.reference = back < 0 ? back : number - back;
      }
      return row;
    }

    private int nextSite() throws DamagedFileException {
      return in(Column.SITES).inRange(in(Column.SITES).unsigned(), 0, tagAtSite.length);
    }
  }
}
