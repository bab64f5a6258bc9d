package reprise.source;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import reprise.graph.Timeline;

/** Finds the wildcards whose match differs between two runs, and that had a real choice. */
final class WildcardCheck {
  private static final int MOST_RIVALS = 64;

  private WildcardCheck() {}

  static void compare(Side a, Side b, Suspects suspects) {
    for (Lanes.Lane lane : a.run.wildcardLanes.all()) {
      IntArrayList counterparts = b.run.wildcardLanes.items(lane.rank(), lane.path());
      Suspect suspect = suspects.of(lane.path(), Source.Cause.WILDCARD);
      for (int i = 0; i < Math.min(lane.items().size(), counterparts.size()); i++) {
        compare(
            a,
            a.run.timeline.wildcards().get(lane.items().get(i)),
            b,
            b.run.timeline.wildcards().get(counterparts.get(i)),
            suspect);
      }
    }
  }

  /** Messages of one sender do not overtake, so the sender is all that a wildcard chooses. */
  private static void compare(
      Side a, Timeline.Wildcard inA, Side b, Timeline.Wildcard inB, Suspect suspect) {
    suspect.calls++;
    if (inA.sender() == inB.sender()) {
      return;
    }
    suspect.varied++;
    a.noteChoice(inA.rank(), inA.postedAt(), inA.decidedAt());
    b.noteChoice(inB.rank(), inB.postedAt(), inB.decidedAt());
    if (suspect.proof == null) {
      suspect.proof =
          prove(a.run, inA, b.run, inB).or(() -> prove(b.run, inB, a.run, inA)).orElse(null);
    }
    if (suspect.proof != null) {
      a.noteCause(inA.decidedAt(), suspect);
      b.noteCause(inB.decidedAt(), suspect);
    }
  }

  private static Optional<PairFindings.Proof> prove(
      AlignedRun run, Timeline.Wildcard chosen, AlignedRun other, Timeline.Wildcard otherwise) {
    int[] rivals =
        chosen.sender() < 0
            ? new int[0]
            : run.inboxes
                .rivalsOf(chosen)
                .filter(send -> !run.causality.isAfter(send, chosen.decidedAt()))
                .limit(MOST_RIVALS)
                .toArray();
    if (rivals.length == 0) {
      return Optional.empty();
    }
    Map<Source.Call, List<Integer>> ranksAt = new LinkedHashMap<>();
    IntStream.concat(IntStream.of(run.sendOf(chosen.post())), Arrays.stream(rivals))
        .filter(send -> send >= 0)
        .sorted()
        .forEach(
            send ->
                ranksAt
                    .computeIfAbsent(Source.Call.of(run.path(send)), unused -> new ArrayList<>())
                    .add(run.rankOf[send]));
    return Optional.of(
        new PairFindings.Proof(
            Examples.of(
                chosen.rank(), run, Examples.match(chosen), other, Examples.match(otherwise)),
            chosen.completion() < 0 ? null : run.path(chosen.completion()),
            ranksAt.entrySet().stream()
                .map(sends -> new Source.Rival(sends.getKey(), sends.getValue()))
                .toList()));
  }
}
