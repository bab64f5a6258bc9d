package reprise.diagnosis;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reprise.graph.CallPath;
import reprise.graph.IndexedRun;
import reprise.graph.RankIndex;
import reprise.model.Operation;
import reprise.source.Source;
import reprise.text.Numbers;
import reprise.value.ValueComparer;

/** Finds where the data that runs send first differs, other than by measured times. */
final class ValueFindings {
  private static final int MOST_PAIRS = 4;
  private static final int MOST_CONSEQUENCES = 5;

  private final Evidence evidence;
  private final MeasuredTimes times;
  private final List<String> allowed;
  private final Set<Long> differing = new LinkedHashSet<>();
  private final Map<Long, Source> sources = new LinkedHashMap<>();

  // What is set aside, by the ids of the call paths.
  private final Map<Long, CallPath> ofTimes = new LinkedHashMap<>();
  private final Map<Long, CallPath> ofAllowed = new LinkedHashMap<>();
  private final Map<Long, CallPath> withoutEffect = new LinkedHashMap<>();

  ValueFindings(Evidence evidence, MeasuredTimes times, List<String> allowed) {
    this.evidence = evidence;
    this.times = times;
    this.allowed = allowed;
  }

  /** The call paths at which two runs send other data that is not set aside. */
  Set<Long> between(Trial a, Trial b) throws IOException {
    Set<Long> paths = evidence.valuesThatDiffer(a, b);
    for (boolean looksBeside : new boolean[] {false, true}) {
      for (long id : paths) {
        CallPath path =
            requireNonNull(
                evidence
                    .sumsOf(evidence.sumsOf(a).paths().containsKey(id) ? a : b)
                    .paths()
                    .get(id));
        if (!ofTimes.containsKey(id)
            && times.areSentAt(id, looksBeside && isInRoutineOfTimes(path))) {
          ofTimes.put(id, path);
        }
      }
    }
    paths.removeAll(setAside());
    return paths;
  }

  /** Whether the same call of a routine, other than main, also sends a measured time. */
  private boolean isInRoutineOfTimes(CallPath path) {
    return path.frames().size() > 1
        && ofTimes.values().stream()
            .anyMatch(
                other ->
                    other.frames().stream()
                        .skip(1)
                        .toList()
                        .equals(path.frames().stream().skip(1).toList()));
  }

  /** {@code areHarmless} says that the runs have results, and that those are the same. */
  void compareWithOthers(Trial base, boolean areHarmless) throws IOException {
    int pairs = 0;
    Set<Long> seen = new HashSet<>(Set.of(base.execution().values().inOrder()));
    for (Trial run : evidence.finished) {
      if (!run.isTraced()
          || run.execution().lacksChoices()
          || !seen.add(run.execution().values().inOrder())) {
        continue;
      }
      Set<Long> paths = between(base, run);
      boolean isOnlyReordered =
          run.execution().events() == base.execution().events()
              && evidence.valuesThatDiffer(base, run).isEmpty();
      if (!differing.containsAll(paths)
          || ((isOnlyReordered || !paths.isEmpty()) && pairs < MOST_PAIRS)) {
        pairs++;
        add(base, run, areHarmless);
      }
    }
  }

  /** Lets the two count for the cell, and looks for where they part. */
  void add(Trial a, Trial b, boolean areHarmless) throws IOException {
    between(a, b);
    IndexedRun one = a.index();
    IndexedRun other = b.index();
    var comparer = new ValueComparer(one, other, setAside());
    while (setsAsideAllowed(comparer, a, b, areHarmless)) {
      comparer = new ValueComparer(one, other, setAside());
    }
    if (areHarmless && comparer.reachesNothing()) {
      comparer.differingCalls().keySet().forEach(path -> withoutEffect.put(path.id(), path));
    } else {
      for (ValueComparer.Origin origin : comparer.origins()) {
        sources.putIfAbsent(origin.path().id(), sourceOf(origin, comparer, a, b));
      }
    }
    differing.addAll(between(a, b));
  }

  /**
   * What differs after allowed calls goes with them if the results are the same, and else is judged
   * as if they had not differed.
   */
  private boolean setsAsideAllowed(ValueComparer comparer, Trial a, Trial b, boolean areHarmless) {
    int before = ofAllowed.size();
    List<CallPath> paths =
        comparer.origins().stream()
            .filter(origin -> sourceOf(origin, comparer, a, b).liesIn(allowed))
            .map(ValueComparer.Origin::path)
            .toList();
    boolean takesConsequences =
        areHarmless && !paths.isEmpty() && paths.size() == comparer.origins().size();
    (takesConsequences ? comparer.differingCalls().keySet() : paths)
        .forEach(path -> ofAllowed.put(path.id(), path));
    return ofAllowed.size() > before;
  }

  private static Source sourceOf(
      ValueComparer.Origin origin, ValueComparer comparer, Trial a, Trial b) {
    Set<CallPath> origins =
        comparer.origins().stream().map(ValueComparer.Origin::path).collect(Collectors.toSet());
    List<Source.Consequence> consequences =
        comparer.differingCalls().entrySet().stream()
            .filter(calls -> !origins.contains(calls.getKey()))
            .map(calls -> new Source.Consequence(Source.Call.of(calls.getKey()), calls.getValue()))
            .limit(MOST_CONSEQUENCES)
            .toList();
    var example =
        new Source.Example(
            origin.rank(),
            a.isFollowUp() ? 0 : a.number(),
            origin.isResult() ? "got one result" : "sent one value",
            b.isFollowUp() ? 0 : b.number(),
            origin.isResult() ? "got another" : "sent another");
    return Source.at(origin.path(), Source.Cause.VALUE, example, List.of(), consequences)
        .with(b.isFollowUp() ? Source.Evidence.FORCED : Source.Evidence.OBSERVED)
        .withFinding(
            origin.isResult()
                ? "Every rank gave the same inputs, so the reduction itself varies, as when MPI"
                    + " adds in another order."
                : "All that it had received was the same, and so was its call before, "
                    + Source.Call.of(origin.lastEqual()).describe()
                    + ". The fault lies between the two.");
  }

  /** One run is enough to show these. */
  List<Source> changedBuffers() throws IOException {
    Optional<Trial> run =
        Stream.concat(evidence.finished.stream(), evidence.failed.stream())
            .filter(trial -> trial.isTraced() && trial.execution().values().changedBuffers() > 0)
            .findFirst();
    Map<Long, Source> found = new LinkedHashMap<>();
    if (run.isPresent()) {
      IndexedRun indexed = run.get().index();
      for (RankIndex rank : indexed.ranks()) {
        for (int row = 0; row < rank.log.size(); row++) {
          if (rank.log.operation(row) == Operation.BUFFER_CHANGED) {
            int send = rank.log.reference(row);
            CallPath path = indexed.sites().path(rank.log.site(send));
            var example =
                new Source.Example(
                    rank.rank,
                    run.get().number(),
                    "started a send to rank " + rank.log.worldPeer(send),
                    0,
                    "changed the buffer before that was complete");
            found.putIfAbsent(
                path.id(),
                Source.at(path, Source.Cause.BUFFER_REUSE, example, List.of(), List.of()));
          }
        }
      }
    }
    return List.copyOf(found.values());
  }

  Set<Long> setAside() {
    Set<Long> paths =
        Stream.of(ofTimes, ofAllowed, withoutEffect)
            .flatMap(kind -> kind.keySet().stream())
            .collect(Collectors.toCollection(HashSet::new));
    paths.removeAll(sources.keySet());
    return paths;
  }

  boolean differ() {
    return !sources.isEmpty() || !setAside().containsAll(differing);
  }

  void noteDifference(Set<Long> paths) {
    differing.addAll(paths);
  }

  List<Source> sources() {
    return List.copyOf(sources.values());
  }

  /** A sentence for each reason for which calls were set aside. */
  List<String> notes() {
    return Stream.of(
            note("Set aside, as they send measured times: ", ofTimes),
            note("Set aside, as 'allow' names them: ", ofAllowed),
            note("Set aside, as their data differs and reaches nothing: ", withoutEffect))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<String> note(String start, Map<Long, CallPath> paths) {
    List<String> calls =
        paths.values().stream().map(path -> Source.Call.of(path).describe()).distinct().toList();
    return calls.isEmpty()
        ? Optional.empty()
        : Optional.of(start + Numbers.firstOf(calls, 3, ", ") + ".");
  }
}
