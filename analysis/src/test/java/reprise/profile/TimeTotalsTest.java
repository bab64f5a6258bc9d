package reprise.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import reprise.graph.TraceScript;

class TimeTotalsTest {
  private static final double TICK = 1e-7;

  /** Takes the sums over all ranks. */
  private static void assertTicks(TraceScript script, int computing, int waiting, int transfer) {
    Profile.TimeUse mean = script.build().profile().summary().time();
    double tick = TICK / script.build().graph().ranks();
    assertThat(
            new double[] {mean.computing() / tick, mean.waiting() / tick, mean.transfer() / tick})
        .containsExactly(new double[] {computing, waiting, transfer}, within(0.5));
  }

  @Test
  void aReceiveWaitsUntilItsSendStartsAndTransfersAfterThat() {
    var script = new TraceScript(2);
    script.rank(1).timed(1000, 5).send(0, 0, 0, 4);
    int post = script.rank(0).timed(0, 0).post(0, 1, 0);
    script.rank(0).timed(0, 1030).complete(post, 0, 1, 0);

    // Each rank also computes for 2 ticks before MPI_Finalize.
    assertTicks(script, 1004, 1000, 35);
  }

  @Test
  void aBarrierWaitsForTheLastToCome() {
    var script = new TraceScript(3);
    script.rank(0).timed(100, 410).collective("MPI_Barrier", 0, 0);
    script.rank(1).timed(300, 210).collective("MPI_Barrier", 0, 0);
    script.rank(2).timed(500, 10).collective("MPI_Barrier", 0, 0);

    assertTicks(script, 906, 600, 30);
  }
}
