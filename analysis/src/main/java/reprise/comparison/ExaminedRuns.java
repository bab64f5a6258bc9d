package reprise.comparison;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import reprise.graph.ModelFile;
import reprise.graph.PathDigests;

/**
 * Chooses the runs whose models are read for sources. Where the runs are large, those are the first
 * few, and each that is the first to differ at some call path.
 */
final class ExaminedRuns {
  static final long USUAL_EVENTS = 1_000_000;
  static final int FEWEST_RUNS = 4;

  private ExaminedRuns() {}

  /** Takes one run of each distinct execution. */
  static List<ComparedRun> among(List<ComparedRun> distinct) throws IOException {
    int usual = 0;
    for (long events = 0;
        usual < distinct.size() && (usual < FEWEST_RUNS || events < USUAL_EVENTS);
        usual++) {
      events += distinct.get(usual).execution().counts().events();
    }
    if (usual == distinct.size() || !distinct.get(0).origin().hasModel()) {
      return distinct;
    }
    List<ComparedRun> examined = new ArrayList<>();
    Set<Long> knownToDiffer = new HashSet<>();
    PathDigests first = null;
    for (ComparedRun run : distinct) {
      boolean isNew = false;
      // A trace that was cut short differs everywhere, and would leave nothing new for others.
      if (run.isConclusive()) {
        PathDigests own = ModelFile.readPathDigests(run.graphFile());
        isNew = first == null || knownToDiffer.addAll(own.aspectsThatDifferFrom(first));
        first = requireNonNullElse(first, own);
      }
      if (isNew || examined.size() < usual) {
        examined.add(run);
      }
    }
    return examined;
  }
}
