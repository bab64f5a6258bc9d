package reprise.timeline;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import reprise.source.Source;

/** Finds in two runs the events that their cell's findings speak of. */
record LandmarkFinder(List<ShownRun> runs) {
  /**
   * The first turn at which the call came out otherwise, on the lane of the source's example if it
   * did there. {@code turns} has the call's events by run and lane.
   */
  Optional<Landmark> ofSource(Source source, int lane, List<List<int[]>> turns) {
    int[] lanes =
        IntStream.concat(IntStream.of(lane), IntStream.range(0, turns.get(0).size()))
            .filter(each -> each >= 0 && turns.get(0).get(each).length > 0)
            .toArray();
    for (int each : lanes) {
      for (int turn = 0; turn < turns.get(0).get(each).length; turn++) {
        List<Integer> events = eventsAt(each, turn, turns);
        if (differ(events, source.cause() == Source.Cause.VALUE)) {
          return Optional.of(new Landmark(source.call().describe(), events));
        }
      }
    }
    return Arrays.stream(lanes)
        .mapToObj(each -> new Landmark(source.call().describe(), eventsAt(each, 0, turns)))
        .findFirst();
  }

  /** A run that did not get so far is shown where it ended. */
  private List<Integer> eventsAt(int lane, int turn, List<List<int[]>> turns) {
    return IntStream.range(0, runs.size())
        .mapToObj(
            run ->
                turn < turns.get(run).get(lane).length
                    ? turns.get(run).get(lane)[turn]
                    : lastOn(lane, run))
        .toList();
  }

  private int lastOn(int lane, int run) {
    return Math.max(0, runs.get(run).events().firstOfLane[lane + 1] - 1);
  }

  private boolean differ(List<Integer> events, boolean inValue) {
    RunEvents first = runs.get(0).events();
    RunEvents last = runs.get(runs.size() - 1).events();
    int inFirst = events.get(0);
    int inLast = events.get(events.size() - 1);
    return inValue
        ? first.digests[inFirst] != last.digests[inLast]
        : first.signatures[inFirst] != last.signatures[inLast];
  }

  Optional<Landmark> firstDifference() {
    ShownRun first = runs.get(0);
    return earliest(event -> first.differences()[event].counts())
        .map(event -> beside("The first difference", event));
  }

  /** A rank that stopped outside MPI is likelier to be the cause than those that wait for it. */
  Optional<Landmark> stop() {
    RunEvents events = runs.get(0).events();
    return earliest(event -> events.kinds[event] == EventKind.STOP && events.tags[event] == 0)
        .or(() -> earliest(event -> events.kinds[event] == EventKind.STOP))
        .map(event -> beside("Where " + events.name + " stopped", event));
  }

  private Optional<Integer> earliest(IntPredicate isWanted) {
    ShownRun first = runs.get(0);
    return IntStream.range(0, first.events().size())
        .filter(isWanted)
        .boxed()
        .min(Comparator.comparingInt(event -> first.columns()[event]));
  }

  /** With the event that stands as far along the same rank in the other run. */
  private Landmark beside(String title, int event) {
    RunEvents first = runs.get(0).events();
    int lane = first.laneOf(event);
    return new Landmark(
        title,
        IntStream.range(0, runs.size())
            .mapToObj(
                run ->
                    Math.min(
                        lastOn(lane, run),
                        runs.get(run).events().firstOfLane[lane] + event - first.firstOfLane[lane]))
            .toList());
  }
}
