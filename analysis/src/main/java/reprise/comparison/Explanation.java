package reprise.comparison;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import reprise.flag.Flagged;
import reprise.source.PairFindings;
import reprise.source.Source;

/**
 * What the runs' models add to the distances.
 *
 * @param seconds when each slice ended in the first run, by its index
 */
record Explanation(
    List<Source> sources, List<Flagged> flagged, Map<Integer, Double> seconds, List<String> notes) {

  /** Reads a few runs at a time, and compares only the pairs that no other job has. */
  static Explanation of(List<ComparedRun> runs, CellDistances measured, SharedPairs shared)
      throws IOException {
    ExaminedRuns examined = ExaminedRuns.among(runs);
    var calls = new SliceCalls(measured, examined);
    RunPairs pairs = examined.pairs();
    Map<Integer, PairFindings> found = new HashMap<>();
    for (ComparedRun run : pairs.runs()) {
      shared.take(run).ifPresent(findings -> found.put(run.number(), findings));
    }
    found.putAll(
        pairs.compare(
            pairs.runs().stream().filter(run -> !found.containsKey(run.number())).toList(),
            calls::add));
    calls.addUnread();
    return new Explanation(
        PairFindings.sourcesIn(pairs.runs().stream().map(run -> found.get(run.number())).toList()),
        calls.flagged(),
        calls.seconds(),
        examined.runs().size() == examined.executions()
            ? List.of()
            : List.of(
                "Calls were counted in "
                    + examined.runs().size()
                    + " of the "
                    + examined.executions()
                    + " distinct executions. No other differs at a further call."));
  }
}
