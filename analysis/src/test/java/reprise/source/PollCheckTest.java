package reprise.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reprise.graph.TraceScript;

class PollCheckTest {
  private static List<String> sourcesOf(TraceScript... runs) {
    List<AlignedRun> aligned =
        IntStream.range(0, runs.length)
            .mapToObj(run -> new AlignedRun(run + 1, runs[run].timeline()))
            .toList();
    return Panel.sourcesAmong(aligned).stream()
        .map(source -> source.mpiFunction() + ":" + source.line() + " " + source.cause())
        .toList();
  }

  /** Rank 0 tests for a message from rank 1. If it works, a failed test makes it send to rank 2. */
  private static TraceScript polling(int failures, boolean worksMeanwhile) {
    var trace = new TraceScript(3);
    trace.rank(1).sendSynchronously("MPI_Ssend", 0, 0, 0);
    TraceScript.Rank rank = trace.rank(0);
    int post = rank.at(1).post(0, 1, 0);
    if (failures > 0) {
      rank.at(2).miss("MPI_Test", 3, failures);
    }
    if (failures > 0 && worksMeanwhile) {
      rank.at(3).send(0, 2, 0, 4);
    }
    rank.at(2).answer("MPI_Test", 3);
    rank.complete(post, 0, 1, 0);
    return trace;
  }

  /** Rank 0 waits for any of two receives, and then for the other. */
  private static TraceScript picking(int first) {
    var trace = new TraceScript(3);
    trace.rank(1).send(0, 0, 0, 4);
    trace.rank(2).send(0, 0, 0, 4);
    TraceScript.Rank rank = trace.rank(0);
    int[] set = {rank.post(0, 1, 0), rank.post(0, 2, 0)};
    for (int index : new int[] {first, 1 - first}) {
      rank.at(5).pick(index, set);
      rank.complete(set[index], 0, index + 1, 0);
      set[index] = 0;
    }
    return trace;
  }

  @Test
  void aPollThatOnlySpinsIsNoSource() {
    assertThat(sourcesOf(polling(0, false), polling(500, false), polling(3, false))).isEmpty();
  }

  @Test
  void aPollWhoseFailureMakesTheRankDoSomethingElseIsOne() {
    assertThat(sourcesOf(polling(0, true), polling(1, true)))
        .containsExactly("MPI_Test:2 COMPLETION_ORDER");
  }

  @Test
  void aWaitThatPicksAnotherRequestIsOne() {
    assertThat(sourcesOf(picking(0), picking(1))).containsExactly("MPI_Waitany:5 COMPLETION_ORDER");
    assertThat(sourcesOf(picking(1), picking(1))).isEmpty();
  }
}
