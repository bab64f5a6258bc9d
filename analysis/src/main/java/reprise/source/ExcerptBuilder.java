package reprise.source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import reprise.graph.VertexKind;

/**
 * Picks the events that explain the first difference: those around it, and their messages' other
 * ends.
 */
final class ExcerptBuilder {
  private static final int BEFORE = 3;
  private static final int LENGTH = 14;
  private static final int MOST_RANKS = 12;

  private ExcerptBuilder() {}

  static Optional<Excerpt> atFirstDifference(
      Side a, Causality.Reach inA, Side b, Causality.Reach inB) {
    long[] times = a.run.details().wallNanos();
    return IntStream.range(0, a.firstDiffering.length)
        .filter(rank -> a.differsOn(rank) && b.differsOn(rank))
        .boxed()
        .min(
            Comparator.comparing(
                    (Integer rank) ->
                        a.firstDiffering[rank] >= inA.from()[rank]
                            || b.firstDiffering[rank] >= inB.from()[rank])
                .thenComparingLong(rank -> times[a.firstDiffering[rank]]))
        .map(rank -> around(rank, a, b));
  }

  private static Excerpt around(int rank, Side a, Side b) {
    int event = a.run.offset(a.firstDiffering[rank]);
    // The first and last index to show of each rank, the same in both runs.
    Map<Integer, int[]> spans = new TreeMap<>();
    spans.put(rank, new int[] {Math.max(0, event - BEFORE), event - BEFORE + LENGTH});
    for (int step = 0; step < LENGTH; step++) {
      // From the difference onwards, then backwards.
      int offset = step < LENGTH - BEFORE ? event + step : event - (step - (LENGTH - BEFORE)) - 1;
      for (AlignedRun run : List.of(a.run, b.run)) {
        int vertex = run.graph.firstVertex(rank) + offset;
        if (offset >= 0
            && vertex < run.graph.endVertex(rank)
            && run.events.partners()[vertex] >= 0) {
          include(spans, run, run.events.partners()[vertex]);
        }
      }
    }
    return new Excerpt(
        List.copyOf(spans.keySet()),
        rank,
        event,
        List.of(layOut(a, spans, rank), layOut(b, spans, rank)));
  }

  private static void include(Map<Integer, int[]> spans, AlignedRun run, int vertex) {
    int offset = run.offset(vertex);
    int[] span = spans.get(run.rankOf[vertex]);
    if (span == null && spans.size() < MOST_RANKS) {
      spans.put(run.rankOf[vertex], new int[] {offset, offset});
    } else if (span != null && Math.max(span[1], offset) - Math.min(span[0], offset) <= LENGTH) {
      span[0] = Math.min(span[0], offset);
      span[1] = Math.max(span[1], offset);
    }
  }

  private static Excerpt.Run layOut(Side side, Map<Integer, int[]> spans, int focus) {
    AlignedRun run = side.run;
    int[] shown =
        spans.entrySet().stream()
            .flatMapToInt(
                span -> {
                  int first = run.graph.firstVertex(span.getKey());
                  return IntStream.range(
                      first + span.getValue()[0],
                      Math.min(run.graph.endVertex(span.getKey()), first + span.getValue()[1] + 1));
                })
            .toArray();
    List<Excerpt.Message> messages = new ArrayList<>();
    for (int receive = 0; receive < shown.length; receive++) {
      int vertex = shown[receive];
      int send = Arrays.binarySearch(shown, run.events.partners()[vertex]);
      if (run.graph.kind(vertex) == VertexKind.RECEIVE && send >= 0) {
        messages.add(
            new Excerpt.Message(
                send, receive, side.differing.get(vertex) || side.differing.get(shown[send])));
      }
    }
    int[] times = logicalTimes(run, shown, messages);
    return new Excerpt.Run(
        run.number,
        IntStream.range(0, shown.length)
            .mapToObj(
                i ->
                    new Excerpt.Event(
                        run.rankOf[shown[i]],
                        times[i],
                        run.graph.kind(shown[i]),
                        shown[i] == side.firstDiffering[focus]))
            .toList(),
        messages);
  }

  /** A path has fewer steps than there are events, so that many rounds settle every time. */
  private static int[] logicalTimes(AlignedRun run, int[] shown, List<Excerpt.Message> messages) {
    int[] times = new int[shown.length];
    for (int round = 0; round < shown.length; round++) {
      messages.forEach(
          message ->
              times[message.receive()] =
                  Math.max(times[message.receive()], times[message.send()] + 1));
      for (int i = 1; i < shown.length; i++) {
        times[i] =
            run.rankOf[shown[i]] == run.rankOf[shown[i - 1]]
                ? Math.max(times[i], times[i - 1] + 1)
                : times[i];
      }
    }
    return times;
  }
}
