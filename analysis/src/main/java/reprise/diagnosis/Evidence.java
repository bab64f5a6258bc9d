package reprise.diagnosis;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import reprise.output.Difference;
import reprise.output.OutputComparer;
import reprise.parallel.Memo;
import reprise.value.ValueSums;

/** A cell's runs, with what is worked out of each kept for the next question. */
final class Evidence {
  final List<Trial> finished;
  final List<Trial> failed;
  final OutputComparer outputs;
  private final Memo<Path, ValueSums> sums = new Memo<>();
  private final Memo<List<Path>, Map<Difference.Place, Difference>> differences = new Memo<>();

  Evidence(List<Trial> finished, List<Trial> failed, OutputComparer outputs) {
    this.finished = finished;
    this.failed = failed;
    this.outputs = outputs;
  }

  ValueSums sumsOf(Trial trial) throws IOException {
    return sums.get(trial.folder(), unused -> ValueSums.of(trial.index()));
  }

  /** The ids of the call paths at which two runs sent other data. */
  Set<Long> valuesThatDiffer(Trial a, Trial b) throws IOException {
    boolean areAlike =
        !a.isTraced()
            || !b.isTraced()
            || a.execution().lacksChoices()
            || b.execution().lacksChoices()
            || a.execution().values().inAnyOrder() == b.execution().values().inAnyOrder();
    return areAlike ? new LinkedHashSet<>() : sumsOf(a).pathsThatDifferFrom(sumsOf(b));
  }

  Map<Difference.Place, Difference> outputsThatDiffer(Trial a, Trial b) throws IOException {
    return differences.get(
        List.of(a.folder(), b.folder()), unused -> outputs.compare(a.output(), b.output()));
  }

  /** Finished runs with the events of no earlier one. */
  List<Trial> distinctExecutions(int most) {
    Set<Long> seen = new HashSet<>();
    return finished.stream()
        .filter(run -> run.isTraced() && seen.add(run.execution().events()))
        .limit(most)
        .toList();
  }
}
