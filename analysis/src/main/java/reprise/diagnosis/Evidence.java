package reprise.diagnosis;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import reprise.output.Differences;
import reprise.output.OutputComparer;
import reprise.output.RunOutput;
import reprise.output.Stretch;
import reprise.parallel.Memo;
import reprise.parallel.Parallel;
import reprise.value.ValueSums;

/** A cell's runs, with what is worked out of each kept for the next question. */
final class Evidence {
  /** Those that are meant to agree. The first is the base, with which all others are compared. */
  final List<Trial> finished;

  final List<Trial> ofAllSeeds;
  final List<Trial> failed;
  final OutputComparer outputs;
  private final Memo<Path, ValueSums> sums = new Memo<>();
  private final Memo<Path, RunOutput> results = new Memo<>();
  private final Memo<Path, Boolean> holdsResults = new Memo<>();
  private final Memo<List<Object>, Differences> differences = new Memo<>();

  Evidence(
      List<Trial> finished, List<Trial> ofAllSeeds, List<Trial> failed, OutputComparer outputs) {
    this.finished = finished;
    this.ofAllSeeds = ofAllSeeds;
    this.failed = failed;
    this.outputs = outputs;
  }

  Trial base() {
    return finished.get(0);
  }

  List<Trial> others() {
    return finished.subList(1, finished.size());
  }

  boolean leavesOutSeeds() {
    return !finished.equals(ofAllSeeds);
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

  /** Runs without a trace count as alike. */
  static boolean haveOtherEvents(Trial a, Trial b) {
    return a.isTraced()
        && b.isTraced()
        && a.execution().eventsOfThreads() != b.execution().eventsOfThreads();
  }

  RunOutput outputOf(Trial run) throws IOException {
    return run.isFollowUp() || run.equals(base())
        ? results.get(run.folder(), unused -> run.output())
        : run.output();
  }

  boolean hasResults() throws IOException {
    return holdsResults.get(base().folder(), unused -> outputs.findsAnythingIn(outputOf(base())));
  }

  /** Of the ordinary runs, which may be thousands, only what the second shows is kept. */
  Differences outputsThatDiffer(Trial a, Trial b, Stretch stretch) throws IOException {
    Parallel.Work<List<Object>, Differences> compare =
        unused -> outputs.compare(outputOf(a), outputOf(b), stretch);
    List<Object> key = List.of(a.folder(), b.folder(), stretch);
    boolean isAskedAgain = b.isFollowUp() || (finished.size() > 1 && b.equals(finished.get(1)));
    return isAskedAgain ? differences.get(key, compare) : compare.apply(key);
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
