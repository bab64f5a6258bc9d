package reprise.viewer;

import com.carrotsearch.hppc.LongIntHashMap;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import reprise.graph.IndexedRun;
import reprise.graph.RankClocks;
import reprise.graph.RankIndex;
import reprise.model.MpiFunction;
import reprise.model.MpiLaunch;
import reprise.model.Operation;
import reprise.model.RankLog;

/** Writes a run as the lines that otf2/writer.c turns into an archive, and explains. */
public final class Otf2Records {
  private static final int WORLD = 0;
  private static final int PROGRAM_REGION = 0;

  private final IndexedRun run;
  private final PrintWriter out;
  private final Map<String, Integer> regions = new HashMap<>();
  private final LongIntHashMap communicators = new LongIntHashMap();

  private Otf2Records(IndexedRun run, PrintWriter out) {
    this.run = run;
    this.out = out;
  }

  public static void write(IndexedRun run, Path file) throws IOException {
    try (var out = new PrintWriter(Files.newBufferedWriter(file))) {
      new Otf2Records(run, out).writeRun();
      if (out.checkError()) {
        throw new IOException(file + " could not be written");
      }
    }
  }

  private void writeRun() {
    long[] offsets = RankClocks.offsetsOf(run.matched());
    long end = TimedCall.endOf(run, offsets);
    record('W', run.ranks().size());
    communicatorOf(run.ranks().get(0), RankLog.worldOf(largestLaunch()));
    for (RankIndex rank : run.ranks()) {
      Map<Integer, List<TimedCall>> threads = TimedCall.byThread(rank.log, offsets[rank.rank], end);
      threads.putIfAbsent(0, List.of());
      threads.forEach(
          (thread, calls) -> {
            record('L', rank.rank, thread);
            record('E', calls.isEmpty() ? 0 : calls.get(0).start() - 1, PROGRAM_REGION);
            calls.forEach(call -> writeCall(rank, call));
            record(
                'X', calls.isEmpty() ? 1 : calls.get(calls.size() - 1).end() + 1, PROGRAM_REGION);
          });
    }
  }

  /** Its world stands for that of the archive, which has to hold every rank. */
  private int largestLaunch() {
    return IntStream.rangeClosed(MpiLaunch.FIRST, run.model().lastLaunch())
        .filter(launch -> run.model().ranksIn(launch) == run.ranks().size())
        .findFirst()
        .orElseThrow();
  }

  private void writeCall(RankIndex rank, TimedCall call) {
    int region = regionOf(call.site());
    record('E', call.start(), region);
    // What a call starts comes before what it completes.
    Arrays.stream(call.rows()).filter(rank::counts).forEach(row -> writeStart(rank, row, call));
    Arrays.stream(call.rows())
        .filter(rank::counts)
        .forEach(row -> writeCompletion(rank, row, call));
    record('X', call.end(), region);
  }

  private boolean isBlocking(RankIndex rank, int row) {
    return run.sites().function(rank.log.site(row)).completesInCall();
  }

  private boolean isPostedEarly(RankIndex rank, int post) {
    return !isBlocking(rank, post) && rank.outcomeOf(post) >= 0;
  }

  private void writeStart(RankIndex rank, int row, TimedCall call) {
    Operation operation = rank.log.operation(row);
    if (operation.isSend()) {
      writeMessage(
          isBlocking(rank, row) || rank.outcomeOf(row) < 0 ? 'S' : 's',
          call.start(),
          rank,
          row,
          row);
    } else if (operation == Operation.POST && isPostedEarly(rank, row)) {
      record('p', call.start(), row);
    } else if (isCollective(rank, row)) {
      record(isBlocking(rank, row) ? 'B' : 'b', call.start(), row);
    }
  }

  private void writeCompletion(RankIndex rank, int row, TimedCall call) {
    RankLog log = rank.log;
    Operation operation = log.operation(row);
    int begun = operation.hasReference() ? log.reference(row) : row;
    boolean completes =
        operation == Operation.COMPLETED
            && rank.outcomeOf(begun) == row
            && !isBlocking(rank, begun);
    if (operation == Operation.RECEIVED) {
      writeMessage(isPostedEarly(rank, begun) ? 'r' : 'R', call.end(), rank, row, begun);
    } else if (completes && log.operation(begun).isSend()) {
      record('d', call.end(), begun);
    } else if ((completes || operation == Operation.COLLECTIVE)
        && isCollective(rank, begun)
        && completes != isBlocking(rank, begun)) {
      record(
          completes ? 'c' : 'C',
          call.end(),
          regionOf(log.site(begun)),
          communicatorOf(rank, log.communicator(begun)),
          log.peer(begun),
          log.amount(begun),
          begun);
    }
  }

  /** OTF2 has no operation for neighbours. */
  private boolean isCollective(RankIndex rank, int row) {
    return rank.log.operation(row) == Operation.COLLECTIVE
        && run.sites().function(rank.log.site(row)).role() != MpiFunction.Role.NEIGHBOURS
        && !isBetweenGroups(rank, row);
  }

  private static boolean isBetweenGroups(RankIndex rank, int row) {
    return rank.log.communicators.get(rank.log.communicator(row)).remote().length > 0;
  }

  /** A message on an intercommunicator is written as one of the world. */
  private void writeMessage(char kind, long time, RankIndex rank, int row, int request) {
    RankLog log = rank.log;
    boolean isOfWorld = isBetweenGroups(rank, row);
    record(
        kind,
        time,
        isOfWorld ? log.worldPeer(row) : log.peer(row),
        isOfWorld ? WORLD : communicatorOf(rank, log.communicator(row)),
        log.tag(row),
        log.amount(row),
        request);
  }

  private int regionOf(int site) {
    return regions.computeIfAbsent(
        run.sites().path(site).function(),
        function -> {
          out.println("F " + function + " " + kindOf(run.sites().function(site)));
          return regions.size() + 1;
        });
  }

  /** OTF2's words for a region's role and for its collective operation. */
  private static String kindOf(MpiFunction function) {
    String operation = function.family().toUpperCase(Locale.ROOT);
    return switch (function.role()) {
      case BARRIER -> "BARRIER " + operation;
      case FROM_ROOT -> "COLL_ONE2ALL " + operation;
      case TO_ROOT -> "COLL_ALL2ONE " + operation;
      case ALL_TO_ALL, PAIRWISE -> "COLL_ALL2ALL " + operation;
      case PREFIX -> "COLL_OTHER " + operation;
      // Of these, only a call that makes a communicator is ever written as a collective.
      case SEND, RECEIVE, PROBE, PICK, NEIGHBOURS, SPLIT, FINALIZE, OTHER ->
          "POINT2POINT CREATE_HANDLE";
    };
  }

  private int communicatorOf(RankIndex rank, int number) {
    long identity = rank.communicatorNumbered(number);
    if (communicators.putIfAbsent(identity, communicators.size())) {
      int[] members = rank.log.communicators.get(number).members();
      record(
          'G',
          LongStream.concat(LongStream.of(members.length), Arrays.stream(members).asLongStream())
              .toArray());
    }
    return communicators.get(identity);
  }

  private void record(char kind, long... numbers) {
    out.print(kind);
    for (long number : numbers) {
      out.print(' ');
      out.print(number);
    }
    out.println();
  }
}
