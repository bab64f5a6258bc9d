package reprise.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import reprise.graph.TraceScript;

class ColumnsTest {
  /** What keeps a message's line from running through another event. */
  @Property(tries = 40, seed = "18")
  void onlyTheSameCollectiveSharesAColumnAndMessagesRunForward(@ForAll long seed) {
    var random = new Random(seed);
    var script = new TraceScript(4);
    for (int step = 0; step < 30; step++) {
      int from = random.nextInt(4);
      if (random.nextInt(6) == 0) {
        script.barrier();
      } else {
        script.message(from, (from + 1 + random.nextInt(3)) % 4);
      }
    }
    RunEvents events =
        new RunEventsReader("run", script.index(), List.of(0, 1, 2, 3), new CallTable()).events;

    int[] columns = Columns.of(events);

    assertThat(events.size()).isGreaterThan(60);
    for (int event = 0; event < events.size(); event++) {
      int own = event;
      if (events.kinds[event] == EventKind.RECEIVE) {
        assertThat(columns[event]).isGreaterThan(columns[events.partners[event]]);
      }
      assertThat(IntStream.of(columns).filter(column -> column == columns[own]).count())
          .isEqualTo(events.kinds[event] == EventKind.COLLECTIVE ? 4 : 1);
    }
    for (int lane = 0; lane < 4; lane++) {
      assertThat(events.onLane(lane).map(event -> columns[event]).toArray()).isSorted();
    }
  }
}
