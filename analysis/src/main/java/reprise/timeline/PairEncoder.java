package reprise.timeline;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import reprise.files.ByteWriter;
import reprise.files.Compression;
import reprise.files.Json;
import reprise.source.Source;

/**
 * Packs a pair of runs for timeline_data.js: a JSON head, then each run column by column as signed
 * variable-length numbers, deflated and in Base64. So no text of a user's reaches the page as such.
 */
final class PairEncoder {
  private static final int NANOS_A_TICK = 100;
  private static final int STRETCHES = 300;

  private record Call(String function, String place) {}

  private record Head(
      List<String> names,
      List<Integer> ranks,
      int worldSize,
      List<Call> calls,
      List<Landmark> landmarks) {}

  /** A run's events as they are packed. Those that are not kept join a stretch. */
  private static final class Thinned {
    final ShownRun run;
    final int[] packedAs;
    final BitSet kept = new BitSet();

    /** The first event of each packed one, and one more for the end. */
    final IntArrayList firsts = new IntArrayList();

    Thinned(ShownRun run, IntPredicate keepsColumn) {
      this.run = run;
      packedAs = new int[run.events().size()];
      int width = run.lastColumn() / STRETCHES + 1;
      for (int lane = 0; lane < run.events().lanes(); lane++) {
        int stretch = -1;
        for (int event = run.events().firstOfLane[lane];
            event < run.events().firstOfLane[lane + 1];
            event++) {
          int own = keepsColumn.test(run.columns()[event]) ? -1 : run.columns()[event] / width;
          kept.set(event, own < 0);
          if (own < 0 || own != stretch) {
            firsts.add(event);
          }
          stretch = own;
          packedAs[event] = firsts.size() - 1;
        }
      }
      firsts.add(packedAs.length);
    }

    int size() {
      return firsts.size() - 1;
    }

    /** As the distance from {@code from}, since that repeats. */
    long reference(int event, int from) {
      return event < 0 || !kept.get(event) ? 0 : 2L * (packedAs[event] - from) + 1;
    }
  }

  private PairEncoder() {}

  static String encode(RunPair pair, int mostEvents) {
    List<Thinned> runs =
        IntStream.range(0, pair.runs.size()).mapToObj(run -> thin(pair, run, mostEvents)).toList();
    List<Landmark> landmarks =
        pair.landmarks.stream()
            .map(
                landmark ->
                    new Landmark(
                        landmark.title(),
                        IntStream.range(0, runs.size())
                            .mapToObj(run -> runs.get(run).packedAs[landmark.events().get(run)])
                            .toList()))
            .toList();
    var out = new ByteWriter();
    out.text(
        Json.text(
            new Head(
                pair.runs.stream().map(run -> run.events().name).toList(),
                pair.ranks,
                pair.worldSize,
                pair.table.paths.stream()
                    .map(path -> new Call(path.function(), Source.Call.of(path).describe()))
                    .toList(),
                landmarks)));
    for (int run = 0; run < runs.size(); run++) {
      write(runs.get(run), runs.get(runs.size() - 1 - run), out);
    }
    return Base64.getEncoder().encodeToString(Compression.deflate(out));
  }

  /** A long run is kept whole around its landmarks, and at its start and its end. */
  private static Thinned thin(RunPair pair, int number, int mostEvents) {
    ShownRun run = pair.runs.get(number);
    if (run.events().size() <= mostEvents) {
      return new Thinned(run, column -> true);
    }
    int[] centres =
        IntStream.concat(
                IntStream.of(0, run.lastColumn()),
                pair.landmarks.stream()
                    .mapToInt(landmark -> run.columns()[landmark.events().get(number)]))
            .toArray();
    long columnsToKeep = (long) mostEvents * run.lastColumn() / run.events().size();
    int reach = (int) (columnsToKeep / (2 * centres.length - 2));
    var kept = new BitSet();
    Arrays.stream(centres)
        .forEach(centre -> kept.set(Math.max(0, centre - reach), centre + reach + 1));
    return new Thinned(run, kept::get);
  }

  private static void write(Thinned packed, Thinned other, ByteWriter out) {
    ShownRun run = packed.run;
    RunEvents events = run.events();
    for (int first : events.firstOfLane) {
      out.signed(first < events.size() ? packed.packedAs[first] : packed.size());
    }
    int[] firsts = packed.firsts.buffer;
    IntPredicate isWhole = at -> packed.kept.get(firsts[at]);
    IntUnaryOperator last = at -> firsts[at + 1] - 1;
    List<IntToLongFunction> plain =
        List.of(
            at -> (isWhole.test(at) ? events.kinds[firsts[at]] : EventKind.STRETCH).ordinal(),
            at -> worstIn(run, firsts[at], firsts[at + 1]),
            at -> events.calls[firsts[at]],
            at -> events.postingCalls[firsts[at]],
            at -> events.peers[firsts[at]],
            at -> events.tags[firsts[at]],
            at -> isWhole.test(at) ? events.bytes[firsts[at]] : firsts[at + 1] - firsts[at],
            at -> run.columns()[last.applyAsInt(at)] - run.columns()[firsts[at]],
            at -> (events.ends[last.applyAsInt(at)] - events.starts[firsts[at]]) / NANOS_A_TICK,
            at ->
                events.kinds[firsts[at]] == EventKind.RECEIVE
                    ? packed.reference(events.partners[firsts[at]], at)
                    : 0,
            at -> other.reference(run.counterparts()[firsts[at]], at));
    for (IntToLongFunction column : plain) {
      for (int at = 0; at < packed.size(); at++) {
        out.signed(column.applyAsLong(at));
      }
    }
    for (IntToLongFunction rising :
        List.<IntToLongFunction>of(
            at -> run.columns()[firsts[at]], at -> events.starts[firsts[at]] / NANOS_A_TICK)) {
      for (int at = 0; at < packed.size(); at++) {
        out.signed(rising.applyAsLong(at) - (at == 0 ? 0 : rising.applyAsLong(at - 1)));
      }
    }
  }

  private static int worstIn(ShownRun run, int first, int end) {
    int worst = 0;
    for (int event = first; event < end; event++) {
      worst = Math.max(worst, run.differences()[event].ordinal());
    }
    return worst;
  }
}
