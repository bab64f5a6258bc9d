package reprise.graph;

import java.util.List;
import reprise.model.RunModel;

/** A run's model, with all that follows from it alone. */
public record IndexedRun(MatchedRun matched, Timeline timeline) {
  public RunModel model() {
    return matched.model;
  }

  public Sites sites() {
    return matched.sites;
  }

  public List<RankIndex> ranks() {
    return matched.ranks;
  }

  public Execution execution() {
    return ExecutionDigester.digest(matched);
  }
}
