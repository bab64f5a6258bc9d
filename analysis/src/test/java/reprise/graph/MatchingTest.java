package reprise.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static reprise.graph.TraceScript.ANY;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import reprise.model.Gap;

class MatchingTest {
  @Property(seed = "1", tries = 300)
  void findsTheTrueMatchesAndTimesOfGeneratedExecutions(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 5) int ranks) {
    var run = new SimulatedRun(seed, ranks, 400);
    RunGraph built = run.trace.build();
    EventGraph graph = built.graph();
    List<SimulatedRun.Event> vertices = run.inGraphOrder();

    assertThat(IntStream.range(0, graph.vertices()).mapToObj(graph::kind))
        .containsExactlyElementsOf(vertices.stream().map(event -> event.kind).toList());
    assertThat(links(graph))
        .isNotEmpty()
        .isEqualTo(
            vertices.stream()
                .filter(event -> event.sender != null)
                .map(event -> vertices.indexOf(event.sender) + ">" + vertices.indexOf(event))
                .toList());
    assertThat(graph.logicalTimes())
        .containsExactly(vertices.stream().mapToLong(run.lamportTimes()::get).toArray());
    assertThat(built.execution().gaps()).isEmpty();
  }

  private static List<String> links(EventGraph graph) {
    return IntStream.range(0, graph.links())
        .mapToObj(link -> graph.source(link) + ">" + graph.target(link))
        .toList();
  }

  @Test
  void theFirstSendMeetsTheFirstPostEvenIfThatCompletesLast() {
    var trace = new TraceScript(2);
    trace.rank(0).send(0, 1, 0, 4);
    trace.rank(0).send(0, 1, 0, 4);
    int first = trace.rank(1).post(0, ANY, ANY);
    trace.rank(1).receive(0, 0);
    trace.rank(1).complete(first, 0, 0, 0);

    // Vertices 1 and 2 are the sends; 5 and 6 are the completions.
    assertThat(links(trace.build().graph())).containsExactly("2>5", "1>6");
  }

  private static Execution twoSenders(Consumer<TraceScript.Rank> receiver) {
    var trace = new TraceScript(3);
    trace.rank(1).send(0, 0, 0, 4);
    trace.rank(2).send(0, 0, 0, 4);
    receiver.accept(trace.rank(0));
    return trace.build().execution();
  }

  @Test
  void wildcardsThatMeetOtherSendsChangeTheMatching() {
    Function<List<Integer>, Execution> run =
        order -> twoSenders(rank -> order.forEach(sender -> rank.receive(ANY, sender)));

    assertThat(run.apply(List.of(1, 2))).isEqualTo(run.apply(List.of(1, 2)));
    assertThat(run.apply(List.of(1, 2)).matching())
        .isNotEqualTo(run.apply(List.of(2, 1)).matching());
  }

  @Test
  void namedReceivesThatCompleteInAnotherOrderKeepTheMatching() {
    Function<List<Integer>, Execution> run =
        order ->
            twoSenders(
                rank -> {
                  int[] posts = {rank.post(0, 1, 0), rank.post(0, 2, 0)};
                  order.forEach(sender -> rank.complete(posts[sender - 1], 0, sender, 0));
                });

    assertThat(run.apply(List.of(1, 2)).events()).isNotEqualTo(run.apply(List.of(2, 1)).events());
    assertThat(run.apply(List.of(1, 2)).matching()).isEqualTo(run.apply(List.of(2, 1)).matching());
  }

  @Test
  void aWildcardProbeThatFindsAnotherSendChangesTheMatching() {
    Function<List<Integer>, Execution> run =
        order ->
            twoSenders(
                rank ->
                    order.forEach(
                        sender -> {
                          rank.probe(ANY, sender);
                          rank.receive(sender, sender);
                        }));

    assertThat(run.apply(List.of(1, 2)).matching())
        .isNotEqualTo(run.apply(List.of(2, 1)).matching());
  }

  @Test
  void swappedPostsDifferEvenWhereTheGraphsAreEqual() {
    IntFunction<Execution> run =
        postOfFirst ->
            twoSenders(
                rank -> {
                  int[] posts = {rank.post(0, ANY, 0), rank.post(0, ANY, 0)};
                  rank.complete(posts[postOfFirst], 0, 1, 0);
                  rank.complete(posts[1 - postOfFirst], 0, 2, 0);
                });

    assertThat(run.apply(0).structure()).isEqualTo(run.apply(1).structure());
    assertThat(run.apply(0).events()).isNotEqualTo(run.apply(1).events());
  }

  @Test
  void functionsAndSizesCountAsDifferences() {
    BiFunction<String, Integer, Long> run =
        (function, bytes) -> {
          var trace = new TraceScript(1);
          trace.rank(0).collective(function, 0, bytes);
          return trace.build().execution().events();
        };

    assertThat(
            List.of(
                run.apply("MPI_Bcast", 4), run.apply("MPI_Bcast", 8), run.apply("MPI_Reduce", 4)))
        .doesNotHaveDuplicates();
  }

  @Test
  void aReceiveWithoutItsSendIsAGap() {
    var trace = new TraceScript(2);
    trace.rank(0).receive(1, 1);

    assertThat(trace.build().execution().gaps())
        .extracting(Gap::reason)
        .containsExactly(Gap.Reason.UNMATCHED_RECEIVE);
  }

  @Test
  void aWildcardThatWasLeftOpenIsAGapIfASendIsOver() {
    Execution run =
        twoSenders(
            rank -> {
              rank.post(0, ANY, 0);
              rank.receive(ANY, 1);
            });

    assertThat(run.gaps()).extracting(Gap::reason).containsExactly(Gap.Reason.UNRESOLVED_WILDCARD);
    assertThat(run.counts().unmatchedSends()).isEqualTo(1);
  }

  @Test
  void aCycleFromAnIncompleteTraceStillGetsTimes() {
    var trace = new TraceScript(2);
    for (int rank = 0; rank < 2; rank++) {
      trace.rank(rank).receive(1 - rank, 1 - rank);
      trace.rank(rank).send(0, 1 - rank, 0, 4);
    }

    assertThat(trace.build().graph().logicalTimes()).containsExactly(0, 3, 4, 5, 0, 1, 2, 3);
  }
}
