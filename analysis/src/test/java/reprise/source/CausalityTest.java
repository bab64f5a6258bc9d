package reprise.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import reprise.graph.SimulatedRun;
import reprise.graph.VertexKind;

/** Holds the searches against the plain transitive closure of generated executions. */
class CausalityTest {
  /**
   * For each vertex, all that must have come before it. Leaving a barrier follows everybody's
   * entering it.
   */
  private static List<BitSet> pasts(SimulatedRun run, int ranks) {
    List<SimulatedRun.Event> order = run.inGraphOrder();
    List<BitSet> pasts = Stream.generate(BitSet::new).limit(order.size()).toList();
    List<BitSet> known = Stream.generate(BitSet::new).limit(ranks).toList();
    for (SimulatedRun.Event event : run.events) {
      int vertex = order.indexOf(event);
      if (event.sender != null) {
        known.get(event.rank).or(pasts.get(order.indexOf(event.sender)));
        known.get(event.rank).set(order.indexOf(event.sender));
      }
      pasts.get(vertex).or(known.get(event.rank));
      known.get(event.rank).set(vertex);
      if (event.kind == VertexKind.BARRIER && event.rank == ranks - 1) {
        known.forEach(known.get(0)::or);
        known.forEach(own -> own.or(known.get(0)));
      }
    }
    return pasts;
  }

  @Property(seed = "8", tries = 40)
  void aSendIsAfterExactlyWhatIsInItsPast(@ForAll long seed) {
    var run = new SimulatedRun(seed, 4, 250);
    var aligned = new AlignedRun(1, run.trace.timeline());
    List<BitSet> pasts = pasts(run, 4);

    for (int send = 0; send < pasts.size(); send++) {
      for (int position = 0;
          position < pasts.size() && aligned.graph.kind(send) == VertexKind.SEND;
          position++) {
        assertThat(aligned.causality.isAfter(send, position))
            .isEqualTo(position == send || pasts.get(send).get(position));
      }
    }
  }

  @Property(seed = "9", tries = 40)
  void aDifferenceReachesOtherRanksExactlyWhereItEntersTheirPast(@ForAll long seed) {
    var run = new SimulatedRun(seed, 4, 250);
    var aligned = new AlignedRun(1, run.trace.timeline());
    List<BitSet> pasts = pasts(run, 4);
    var side = new Side(aligned);
    // The making of communicators follows vertex 0, and is a link that the closure lacks.
    int differing = 1 + new Random(seed).nextInt(aligned.graph.endVertex(0) - 1);
    side.firstDiffering[0] = differing;

    int[] reached = aligned.causality.spread(side.firstDiffering).from();

    for (int vertex = aligned.graph.endVertex(0); vertex < pasts.size(); vertex++) {
      assertThat(vertex >= reached[aligned.rankOf[vertex]])
          .isEqualTo(pasts.get(vertex).get(differing));
    }
  }

  @Property(seed = "10", tries = 40)
  void equalRunsHaveNoSourceAndRunsThatDifferHaveOne(@ForAll long seed) {
    assertThat(sources(seed, seed)).isEmpty();
    assertThat(sources(seed, seed + 1)).isNotEmpty();
  }

  private static List<Source> sources(long... seeds) {
    return Panel.sourcesAmong(
        IntStream.range(0, seeds.length)
            .mapToObj(
                run ->
                    new AlignedRun(run + 1, new SimulatedRun(seeds[run], 3, 150).trace.timeline()))
            .toList());
  }
}
