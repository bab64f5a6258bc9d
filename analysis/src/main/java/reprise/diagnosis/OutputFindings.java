package reprise.diagnosis;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.factor.Factor;
import reprise.output.Difference;
import reprise.output.Differences;
import reprise.output.Stamped;
import reprise.output.Stretch;
import reprise.parallel.Memo;
import reprise.results.Agreement;
import reprise.results.Diagnosis;
import reprise.stamp.Stamp;

/** Gathers how the results of runs differ from the base's, other than by what is set aside. */
final class OutputFindings {
  private static final int LINES_SHOWN = 3;
  private static final int FINDINGS_SHOWN = 5;
  private static final int MOST_SPREADS = 10_000;

  private final Evidence evidence;
  private final Experiments experiments;
  private final Map<Difference.Place, Difference> differences = new LinkedHashMap<>();
  private final Map<Difference.Place, Diagnosis.DifferingLines> firstLines = new LinkedHashMap<>();
  private final Set<Difference.Place> unsettled = new LinkedHashSet<>();
  private final SetAsidePlaces setAside = new SetAsidePlaces();
  private final Memo<Trial, Sorted> sorted = new Memo<>();
  private final Memo<Boolean, PlaceJudge> judges = new Memo<>();
  private boolean hasCompared;

  /** What is left of one run's differences. */
  private record Sorted(List<Difference> results, List<Difference.Place> unsettled) {}

  OutputFindings(Evidence evidence, Experiments experiments) {
    this.evidence = evidence;
    this.experiments = experiments;
  }

  /** The results in which a run differs from the base. */
  List<Difference> resultsThatDifferIn(Trial run) throws IOException {
    return sorted.get(run, this::sort).results;
  }

  /** Also counts what may yet be set aside. */
  boolean mayDifferIn(Trial run) throws IOException {
    Sorted found = sorted.get(run, this::sort);
    return !found.results.isEmpty() || !found.unsettled.isEmpty();
  }

  private Sorted sort(Trial run) throws IOException {
    boolean isDoubled = run.isFollowUp() && isDoubled(run);
    Differences all =
        evidence.outputsThatDiffer(
            evidence.base(), run, isDoubled ? Stretch.DOUBLED : Stretch.NONE);
    var found = new Sorted(new ArrayList<>(), new ArrayList<>());
    for (Difference difference : all.found().values()) {
      // A slower clock may bring more word of progress, which changes no result.
      if (isDoubled && difference.place().isWholeLine() && difference.inA().isEmpty()) {
        continue;
      }
      PlaceJudge.Ruling ruling = judge(difference, run);
      if (ruling instanceof PlaceJudge.Excused excused) {
        setAside.add(difference, excused);
      } else if (ruling == PlaceJudge.Unexcused.RESULT) {
        found.results.add(difference.withoutFigures());
      } else {
        found.unsettled.add(difference.place());
      }
    }
    for (Stamped stamped : all.stamped().values()) {
      if (staysUnderLaterStart(stamped)) {
        found.results.add(stamped.asDifference());
      } else {
        setAside.add(stamped);
      }
    }
    return found;
  }

  private boolean isDoubled(Trial run) throws IOException {
    return experiments.hasAnythingToVary() && experiments.doubled().equals(Optional.of(run));
  }

  /** In runs that take hours, a result may by chance read as a time of day of each. */
  private boolean staysUnderLaterStart(Stamped stamped) throws IOException {
    Difference.Place place = stamped.place();
    boolean asks = stamped.stamps().contains(Stamp.TIME) && experiments.takes(Factor.CLOCK);
    Optional<Trial> doubled = asks ? experiments.doubled() : Optional.empty();
    if (doubled.isEmpty()) {
      return false;
    }
    Differences later = evidence.outputsThatDiffer(evidence.base(), doubled.get(), Stretch.DOUBLED);
    return !later.stamped().containsKey(place)
        && place.kind() != Difference.Kind.FILE
        && Stream.concat(later.found().keySet().stream(), later.stamped().keySet().stream())
            .noneMatch(
                other -> other.file().equals(place.file()) && other.shape().equals(place.shape()));
  }

  private PlaceJudge.Ruling judge(Difference difference, Trial run) throws IOException {
    Difference.Place place = difference.place();
    if (place.isNamed()) {
      return PlaceJudge.Unexcused.RESULT;
    }
    if (!experiments.canTellTimesIn(run)) {
      return PlaceJudge.Unexcused.UNSETTLED;
    }
    if (!experiments.readsClockOrMachine() || PlaceJudge.isBeyondExcuse(difference)) {
      return PlaceJudge.Unexcused.RESULT;
    }
    Optional<Trial> doubled = experiments.doubled();
    Optional<Trial> later = experiments.later();
    if (doubled.isEmpty() || later.isEmpty()) {
      if (difference.figures().isCoarse() && experiments.awaitsRuns()) {
        // Asked for now, it comes in the same job.
        experiments.stretched();
      }
      return PlaceJudge.Unexcused.UNSETTLED;
    }
    PlaceJudge.Ruling ruling = judgeWith(false).judge(difference);
    return ruling == PlaceJudge.Unexcused.UNSETTLED && experiments.stretched().isPresent()
        ? judgeWith(true).judge(difference)
        : ruling;
  }

  private PlaceJudge judgeWith(boolean hasStretched) throws IOException {
    return judges.get(
        hasStretched,
        unused -> {
          Trial base = evidence.base();
          Trial later = experiments.later().orElseThrow();
          Optional<Trial> original = experiments.originalOfLater();
          return new PlaceJudge(
              new PlaceJudge.Seen(
                  evidence.outputsThatDiffer(
                      base, experiments.doubled().orElseThrow(), Stretch.DOUBLED),
                  evidence.outputsThatDiffer(base, later, Stretch.NONE),
                  hasStretched
                      ? evidence.outputsThatDiffer(
                          base, experiments.stretched().orElseThrow(), Stretch.STRETCHED)
                      : null,
                  original.isEmpty()
                      ? Differences.NONE
                      : evidence.outputsThatDiffer(original.get(), later, Stretch.DOUBLED),
                  experiments.isSteered(),
                  experiments.takes(Factor.RANDOM)));
        });
  }

  /** Lets a run count for the cell. Returns whether its results differ from the base's. */
  boolean add(Trial run) throws IOException {
    hasCompared = true;
    Sorted found = sorted.get(run, this::sort);
    unsettled.addAll(found.unsettled);
    for (Difference difference : found.results) {
      Difference.Place place = difference.place();
      differences.merge(place, difference, Difference::and);
      if (place.kind() == Difference.Kind.LINE) {
        firstLines.putIfAbsent(
            place,
            new Diagnosis.DifferingLines(
                place.file(),
                evidence.base().name(),
                difference.inA(),
                run.name(),
                difference.inB()));
      }
    }
    return !found.results.isEmpty();
  }

  boolean differ() {
    return !differences.isEmpty();
  }

  /** Whether it is known of each place that differs whether it is a result. */
  boolean isSettled() {
    return unsettled.isEmpty();
  }

  List<String> unsettledFiles() {
    return unsettled.stream().map(Difference.Place::file).distinct().toList();
  }

  boolean haveBeenCompared() {
    return hasCompared;
  }

  /** Whether two runs differ in one of the results that have been found to. */
  boolean showBetween(Trial a, Trial b) throws IOException {
    Stream<Difference.Place> places =
        a.equals(evidence.base()) && !experiments.haveOneClock(a, b)
            ? resultsThatDifferIn(b).stream().map(Difference::place)
            : evidence.outputsThatDiffer(a, b, Stretch.NONE).found().keySet().stream();
    // Lines that differ in their words are another place in each pair of runs.
    Set<String> filesOfLines =
        differences.keySet().stream()
            .filter(Difference.Place::isWholeLine)
            .map(Difference.Place::file)
            .collect(Collectors.toSet());
    return places.anyMatch(
        place ->
            differences.containsKey(place)
                || (place.isWholeLine() && filesOfLines.contains(place.file())));
  }

  SetAsidePlaces setAside() {
    setAside.removeAll(differences.keySet());
    return setAside;
  }

  Diagnosis.Variation variation() throws IOException {
    Set<Difference.Place> measured = new LinkedHashSet<>(setAside().measured());
    // A coarse timer may be the same in all runs, and still another on another machine.
    Optional<Trial> stretched = experiments.stretchedIfMade();
    if (stretched.isPresent()
        && experiments.doubled().isPresent()
        && experiments.later().isPresent()) {
      for (Difference difference :
          evidence
              .outputsThatDiffer(evidence.base(), stretched.get(), Stretch.STRETCHED)
              .found()
              .values()) {
        if (judgeWith(true).followsClockAlone(difference)) {
          measured.add(difference.place());
        }
      }
    }
    measured.removeAll(differences.keySet());
    return new Diagnosis.Variation(
        List.copyOf(measured),
        differences.values().stream()
            .limit(MOST_SPREADS)
            .map(
                found -> {
                  double absolute = found.deviation().absolute();
                  return new Diagnosis.Spread(
                      found.place(), Double.isFinite(absolute) ? absolute : null);
                })
            .toList());
  }

  /** {@code areComplete} says whether all that the campaign names was there to be compared. */
  Diagnosis.Outputs summary(
      @Nullable Agreement agreement, boolean areComplete, UnaryOperator<String> hider) {
    double largest =
        differences.values().stream()
            .mapToDouble(found -> found.deviation().relative())
            .max()
            .orElse(Double.NaN);
    List<Difference> worstFirst =
        differences.values().stream()
            .sorted(Comparator.comparing(Difference::isTolerated))
            .toList();
    Set<List<String>> shapes = new HashSet<>();
    return new Diagnosis.Outputs(
        agreement,
        differences.keySet().stream().map(Difference.Place::file).distinct().map(hider).toList(),
        worstFirst.stream()
            .map(Difference::place)
            .filter(
                place ->
                    firstLines.containsKey(place)
                        && shapes.add(List.of(place.file(), place.shape())))
            .limit(LINES_SHOWN)
            .map(place -> shown(requireNonNull(firstLines.get(place)), hider))
            .toList(),
        worstFirst.stream()
            .filter(found -> found.place().kind() != Difference.Kind.LINE)
            .limit(FINDINGS_SHOWN)
            .map(found -> found.describe(hider))
            .toList(),
        Double.isFinite(largest) ? largest : null,
        areComplete && differ() && worstFirst.get(0).isTolerated());
  }

  /** Lines that differ only in their spaces are put in quotes, so that those can be seen. */
  private static Diagnosis.DifferingLines shown(
      Diagnosis.DifferingLines pair, UnaryOperator<String> hider) {
    boolean lookAlike = pair.inA().strip().equals(pair.inB().strip());
    UnaryOperator<String> shown =
        line ->
            lookAlike
                ? '"' + Difference.quote(line, hider) + '"'
                : Difference.quote(line, hider).strip();
    return new Diagnosis.DifferingLines(
        hider.apply(pair.file()),
        pair.runA(),
        shown.apply(pair.inA()),
        pair.runB(),
        shown.apply(pair.inB()));
  }
}
