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
 * The runs whose models are read, one of each distinct execution. Where the runs are large, those
 * are the first few, and each that is the first to differ at some call path.
 *
 * @param executions how many there were to choose from
 * @param differ whether any two of all runs do
 */
record ExaminedRuns(List<ComparedRun> runs, int executions, boolean differ) {
  static final long USUAL_EVENTS = 1_000_000;
  static final int FEWEST_RUNS = 4;
  private static final long BYTES_FOR_AN_EVENT = 300;

  static ExaminedRuns among(List<ComparedRun> all) throws IOException {
    Set<Long> seen = new HashSet<>();
    List<ComparedRun> distinct =
        all.stream().filter(run -> seen.add(run.execution().events())).toList();
    return new ExaminedRuns(choose(distinct), distinct.size(), ComparedRun.differ(all));
  }

  /** None where no run differs from another, or where GraphML hides what receives asked for. */
  RunPairs pairs() throws IOException {
    return differ && runs.get(0).origin().hasModel()
        ? RunPairs.among(runs.stream().filter(ComparedRun::isConclusive).toList())
        : RunPairs.NONE;
  }

  /** The memory that it takes to read any one of them. */
  static long bytesForOneOf(List<ComparedRun> runs) {
    return runs.stream().mapToLong(ComparedRun::events).max().orElse(0) * BYTES_FOR_AN_EVENT;
  }

  private static List<ComparedRun> choose(List<ComparedRun> distinct) throws IOException {
    int usual = 0;
    for (long events = 0;
        usual < distinct.size() && (usual < FEWEST_RUNS || events < USUAL_EVENTS);
        usual++) {
      events += distinct.get(usual).events();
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
