package reprise.source;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import reprise.graph.VertexKind;

/** Puts each differing event of one run down to the nearest source in its past. */
final class Blame {
  private static final int NOWHERE = -1;

  private Blame() {}

  static void assign(Side side, Causality.Reach reach) {
    AlignedRun run = side.run;
    int[] earlier = earlierDifferences(side, reach);
    Map<Suspect, long[]> eventsByPath = new LinkedHashMap<>();
    int paths = run.details().paths().size();
    var chain = new IntArrayList();
    for (int vertex = side.differing.nextSetBit(0);
        vertex >= 0;
        vertex = side.differing.nextSetBit(vertex + 1)) {
      chain.elementsCount = 0;
      int at = vertex;
      while (side.causes[at] == null && earlier[at] != NOWHERE) {
        chain.add(at);
        int next = earlier[at];
        earlier[at] = NOWHERE;
        at = next;
      }
      Suspect cause = side.causes[at];
      if (cause != null) {
        for (int i = 0; i < chain.size(); i++) {
          side.causes[chain.get(i)] = cause;
        }
        eventsByPath
            .computeIfAbsent(cause, unused -> new long[paths])[
            run.details().pathOfVertex()[vertex]]++;
      }
    }
    eventsByPath.forEach(
        (suspect, events) ->
            IntStream.range(0, paths)
                .filter(path -> events[path] > 0)
                .forEach(path -> suspect.blameFor(run.details().paths().get(path), events[path])));
  }

  /**
   * For a receive its differing send, else the rank's previous difference, else the one that
   * reached the rank.
   */
  private static int[] earlierDifferences(Side side, Causality.Reach reach) {
    AlignedRun run = side.run;
    int[] earlier = new int[run.graph.vertices()];
    Arrays.fill(earlier, NOWHERE);
    int previous = NOWHERE;
    for (int vertex = side.differing.nextSetBit(0);
        vertex >= 0;
        vertex = side.differing.nextSetBit(vertex + 1)) {
      int rank = run.rankOf[vertex];
      int send =
          run.graph.kind(vertex) == VertexKind.RECEIVE ? run.events.partners()[vertex] : NOWHERE;
      if (send >= 0 && side.differing.get(send)) {
        earlier[vertex] = send;
      } else if (previous >= run.graph.firstVertex(rank)) {
        earlier[vertex] = previous;
      } else if (reach.from()[rank] < run.graph.endVertex(rank)) {
        earlier[vertex] = reach.origin()[rank];
      }
      previous = vertex;
    }
    return earlier;
  }
}
