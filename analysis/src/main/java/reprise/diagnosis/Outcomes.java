package reprise.diagnosis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import reprise.graph.CallPath;
import reprise.graph.IndexedRun;
import reprise.graph.Timeline;
import reprise.model.MpiFunction;

/** How the choices of one run fell, in terms that hold across runs. */
final class Outcomes {
  /** One rank's choices at one call path. */
  record Lane(int rank, CallPath path) {}

  /** A kind of message that the wildcards of one call path took. */
  record Catch(CallPath receive, CallPath send, int tag) {}

  /** The senders, or the indices of the requests, in order. */
  final Map<Lane, List<Integer>> chosen = new LinkedHashMap<>();

  /** Each with a rank that took it. */
  final Map<Catch, Integer> catches = new LinkedHashMap<>();

  Outcomes(IndexedRun run) {
    Timeline timeline = run.timeline();
    List<CallPath> paths = timeline.details().paths();
    for (Timeline.Wildcard wildcard : timeline.wildcards()) {
      if (wildcard.sender() >= 0) {
        add(new Lane(wildcard.rank(), paths.get(wildcard.path())), wildcard.sender());
        int send = wildcard.post() < 0 ? -1 : timeline.posts().sends()[wildcard.post()];
        if (send >= 0) {
          catches.putIfAbsent(
              new Catch(
                  paths.get(wildcard.path()),
                  timeline.details().path(send),
                  timeline.events().tags()[send]),
              wildcard.rank());
        }
      }
    }
    for (Timeline.Poll poll : timeline.polls()) {
      if (poll.outcome() != Timeline.Poll.Outcome.MISSED && isPick(paths.get(poll.path()))) {
        add(new Lane(poll.rank(), paths.get(poll.path())), (int) poll.key());
      }
    }
  }

  static boolean isPick(CallPath path) {
    return MpiFunction.named(path.function()).role() == MpiFunction.Role.PICK;
  }

  private void add(Lane lane, int outcome) {
    chosen.computeIfAbsent(lane, unused -> new ArrayList<>()).add(outcome);
  }

  List<Integer> in(Lane lane) {
    return chosen.getOrDefault(lane, List.of());
  }

  /** Whether a wildcard that both runs got to took another sender. */
  boolean matchesOtherwiseThan(Outcomes other) {
    return chosen.entrySet().stream()
        .filter(lane -> !isPick(lane.getKey().path()))
        .anyMatch(
            lane ->
                IntStream.range(0, Math.min(lane.getValue().size(), other.in(lane.getKey()).size()))
                    .anyMatch(
                        turn ->
                            !lane.getValue().get(turn).equals(other.in(lane.getKey()).get(turn))));
  }
}
