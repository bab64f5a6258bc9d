package reprise.diagnosis;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.comparison.Comparison;
import reprise.factor.Factor;
import reprise.factor.Held;
import reprise.graph.IndexedRun;
import reprise.graph.Timeline;
import reprise.model.RankProcess;
import reprise.replay.ReplayPlan;
import reprise.results.Agreement;
import reprise.source.Source;
import reprise.text.Numbers;

/**
 * Examines a cell of which a run has finished.
 *
 * <p>It predicts the base's races, and compares the other runs and a varied one with the base. What
 * differs although the order of messages is the base's <i>varies by itself</i>, and its reason is
 * sought among the factors. Each race is then tried with all factors held, so that neither kind of
 * finding hides the other. Questions that cost runs wait until those before them are answered.
 */
final class Examination {
  private static final int FILES_NAMED = 3;

  private final Comparison comparison;
  private final Evidence evidence;
  private final Questions questions;
  private final Inquiry inquiry;
  private final Findings findings;
  private final Trial base;
  private final @Nullable Prediction prediction;
  private final Experiments experiments;
  private final OutputFindings outputs;
  private final ValueFindings values;

  /** The follow-up runs in the base's order that have been compared with it. */
  private final List<Trial> varied = new ArrayList<>();

  private boolean variesByItself;
  private @Nullable Factor reasonOfResults;

  Examination(
      Comparison comparison,
      Evidence evidence,
      Questions questions,
      Inquiry inquiry,
      Findings findings)
      throws IOException {
    this.comparison = comparison;
    this.evidence = evidence;
    this.questions = questions;
    this.inquiry = inquiry;
    this.findings = findings;
    base = evidence.base();
    IndexedRun run = base.isTraced() ? base.index() : null;
    prediction = run == null ? null : new Prediction(base, run);
    if (run != null) {
      noteLimits(run);
    }
    boolean canFollow =
        run != null && inquiry.mayExperiment() && ReplayPlan.obstacleIn(run).isEmpty();
    ReplayPlan plan = run != null && canFollow ? ReplayPlan.of(run) : null;
    experiments =
        new Experiments(
            evidence,
            inquiry,
            plan != null && plan.hasChoices() ? plan : null,
            findings.has(cause -> cause == Source.Cause.PROGRAM));
    outputs = new OutputFindings(evidence, experiments);
    values = new ValueFindings(evidence, experiments, questions.allowed());
  }

  void conclude() throws IOException {
    if (prediction != null) {
      for (var races : prediction.racesByPath.values()) {
        findings.addRaceUnlessKnown(prediction.sourceOf(prediction.likeliestToHarm(races)));
      }
      new Failures(evidence, inquiry, findings).contrastWithFinished();
    }
    for (Trial run : evidence.others()) {
      outputs.add(run);
    }
    boolean hasRaces = findings.has(Source.Cause::isRace);
    variesByItself = !hasRaces && outputs.differ();
    varyFactors();
    if (prediction != null) {
      values.compareWithOthers(base, areResultsSame());
      if (hasRaces) {
        setRacesApart();
        tryRaces(prediction);
        lookBehindAllowedRaces();
      }
    }
    boolean isSettled = outputs.isSettled() && values.areSettled();
    List<Source> ofData = values.sources();
    if (!inquiry.isOpen()) {
      ofData = seekReasons(isSettled);
    }
    if (prediction != null) {
      addSourcesOfData(prediction, ofData, isSettled, hasRaces);
      concludeValues();
    }
    concludeOutputs();
  }

  private void noteLimits(IndexedRun run) throws IOException {
    Timeline timeline = run.timeline();
    if (base.execution().lacksChoices()) {
      findings.doubts.add(
          "Reprise 0.1.0 recorded neither values nor all choices; 'run --fresh' makes new runs");
    } else if (!timeline.threaded().isEmpty()
        && (!timeline.wildcards().isEmpty()
            || timeline.polls().stream()
                .anyMatch(poll -> Outcomes.isPick(timeline.details().paths().get(poll.path()))))) {
      findings.doubts.add("races are not predicted where several threads of a rank call MPI");
    }
    if (base.processes().stream().anyMatch(process -> !process.hasDigests())) {
      findings.doubts.add("values are off");
    }
    if (base.processes().stream().anyMatch(process -> process.deviceBuffers() > 0)) {
      findings.doubts.add("the values in buffers on a GPU were left out");
    }
  }

  private boolean areResultsSame() throws IOException {
    return !outputs.differ() && evidence.outputs.findsAnythingIn(evidence.outputOf(base));
  }

  /** Two runs may agree by chance, as when both take their seed from the same second. */
  private void varyFactors() throws IOException {
    if (evidence.others().isEmpty()
        || !experiments.hasAnythingToVary()
        || !inquiry.mayExperiment()) {
      return;
    }
    Optional<Trial> doubled = experiments.doubled();
    Optional<Trial> departed = experiments.departureWhenDoubled();
    boolean hasOtherEvents = doubled.isPresent() && Evidence.haveOtherEvents(base, doubled.get());
    // A rank may leave its plan by a poll alone, and yet have the same events.
    if (departed.isPresent() && (hasOtherEvents || (doubled.isEmpty() && !inquiry.isOpen()))) {
      varied.add(departed.get());
      Departure.sourceIn(base, departed.get()).ifPresent(findings.sources::add);
      findings.differ("a follow-up run made other calls");
    }
    if (doubled.isEmpty()) {
      if (outputs.isSettled()) {
        findings.doubts.add("no run has finished under another clock and other random bytes");
      }
      return;
    }
    varied.add(doubled.get());
    variesByItself |= outputs.add(doubled.get());
    if (hasOtherEvents && !findings.has(cause -> cause == Source.Cause.PROGRAM)) {
      addOtherCallsIn(doubled.get());
    }
  }

  /** Returns whether there are any that no race accounts for. */
  private boolean addOtherCallsIn(Trial followUp) throws IOException {
    List<Source> found =
        Diagnoser.sourcesBetween(base, followUp).stream()
            .filter(source -> source.cause() == Source.Cause.PROGRAM)
            .map(source -> source.with(Source.Evidence.FORCED))
            .toList();
    findings.sources.addAll(found);
    if (!found.isEmpty()) {
      findings.differ("a follow-up run made other calls");
    }
    return !found.isEmpty();
  }

  /** Finds what differs even in the base's order. */
  private void setRacesApart() throws IOException {
    if (varied.isEmpty()
        && !experiments.hasAnythingToVary()
        && (outputs.differ() || values.differ())) {
      for (Trial replay : experiments.replay(0).filter(Trial::hasFinished).stream().toList()) {
        varied.add(replay);
        variesByItself = outputs.add(replay);
      }
    }
    for (Trial run : varied) {
      if (run.hasFinished() && run.isTraced() && (outputs.differ() || values.differ())) {
        values.add(base, run, areResultsSame());
      }
    }
    if (variesByItself) {
      findings.doubts.add("the results differ even between runs in the same order");
    }
  }

  private void tryRaces(Prediction predicted) throws IOException {
    // Steered runs hold all factors, so what varies by those does not come between.
    boolean variesWhenHeld = false;
    if (variesByItself) {
      Optional<Trial> replay = experiments.replay(0).filter(Trial::hasFinished);
      variesWhenHeld = replay.isEmpty() || outputs.mayDifferIn(replay.get());
    }
    List<Source> races =
        findings.sources.stream().filter(source -> source.cause().isRace()).toList();
    var trials =
        new RaceTrials(
            evidence,
            predicted,
            inquiry,
            outputs,
            values,
            races.size(),
            variesByItself,
            variesWhenHeld);
    findings.sources.removeAll(races);
    List<Source> tried = new ArrayList<>();
    for (Source race : races) {
      trials.examine(race).ifPresent(tried::add);
    }
    if (tried.size() == 1
        && !variesWhenHeld
        && !inquiry.isOpen()
        && tried.get(0).effect() != Source.Effect.FAILS
        && tried.get(0).effect() != Source.Effect.CHANGES_RESULTS
        && trials.orderChangesResults()) {
      tried.set(0, races.get(0).with(Source.Effect.CHANGES_RESULTS));
    }
    findings.sources.addAll(tried);
    findings.hasOtherMatching |= trials.hasForcedOtherMatching;
    findings.hasForcedFailure = trials.hasForcedFailure;
    if (trials.hasForcedFailure) {
      findings.difference = "another legal order of messages makes the run fail";
    } else if (trials.hasForcedOtherEvents) {
      findings.differ("a follow-up run took another legal order");
    }
  }

  /**
   * A race makes all after it differ. In a replay it cannot, so whatever still differs is another
   * source. That replay holds no factor, since those are what it is to show.
   */
  private void lookBehindAllowedRaces() throws IOException {
    boolean mayHide =
        !findings.sources.isEmpty()
            && findings.sources.stream()
                .allMatch(source -> source.cause().isRace() && source.liesIn(questions.allowed()));
    IndexedRun run = mayHide ? base.index() : null;
    if (run == null || ReplayPlan.obstacleIn(run).isPresent()) {
      return;
    }
    Optional<Trial> replay =
        inquiry
            .about(
                FollowUp.of(
                    base.name() + " in its own order", base, Held.NOTHING, ReplayPlan.of(run)))
            .filter(Trial::isTraced);
    if (replay.isPresent() && replay.get().execution().events() != base.execution().events()) {
      varied.add(replay.get());
      if (!addOtherCallsIn(replay.get())) {
        findings.doubts.add(
            "a replay did not repeat the run, so more varies than the races that are allowed");
      }
    }
  }

  private Reasons.Reason reasonFor(Reasons.Symptom symptom, String what) throws IOException {
    // An ordinary run may differ by a race alone, while the varied ones had the base's order.
    boolean hasRaces = findings.has(Source.Cause::isRace);
    List<Trial> witnesses = new ArrayList<>(evidence.others());
    witnesses.addAll(hasRaces ? 0 : witnesses.size(), varied);
    return new Reasons(evidence, experiments, symptom, what).find(witnesses);
  }

  /** Returns the sources of values, each with its reason. */
  private List<Source> seekReasons(boolean isSettled) throws IOException {
    if (findings.has(cause -> cause == Source.Cause.PROGRAM)) {
      Reasons.Reason reason = reasonFor(Evidence::haveOtherEvents, "calls");
      findings.sources.replaceAll(
          source -> source.cause() == Source.Cause.PROGRAM ? explained(source, reason) : source);
    }
    Reasons.Reason ofResults =
        variesByItself ? reasonFor(outputs::showBetween, "results") : Reasons.Reason.OPEN;
    reasonOfResults = ofResults.factor();
    Trial guilty = ofResults.varied();
    boolean lacksCall =
        values.sources().isEmpty() && !findings.has(cause -> cause == Source.Cause.PROGRAM);
    if (lacksCall && guilty != null && guilty.hasFinished() && guilty.isTraced()) {
      values.addFirstChangeBy(guilty);
    }
    List<Source> found = new ArrayList<>();
    for (Source source : values.sources()) {
      Reasons.Reason reason =
          isSettled || variesByItself
              ? reasonFor((a, b) -> values.differAt(source, a, b), "values")
              : Reasons.Reason.OPEN;
      // Random data that nothing prints may still be what the program is for.
      boolean isIncidental =
          reason.factor() != null
              && reason.factor() != Factor.RANDOM
              && reason.factor() != Factor.THREADS;
      if (!isIncidental || !areResultsSame() || !values.setAsideIfDeadEnd(source)) {
        found.add(explained(source, reason));
      }
    }
    boolean isTold =
        Stream.concat(found.stream(), findings.sources.stream())
            .anyMatch(source -> !source.cause().isRace() && source.because() == reasonOfResults);
    if (!isTold && !ofResults.sentence().isEmpty()) {
      findings.notes.add(ofResults.sentence());
    }
    return found;
  }

  private static Source explained(Source source, Reasons.Reason reason) {
    Source told = reason.sentence().isEmpty() ? source : source.withFinding(reason.sentence());
    Factor factor = reason.factor();
    return factor == null ? told : told.with(factor);
  }

  private void addSourcesOfData(
      Prediction predicted, List<Source> ofValues, boolean isSettled, boolean hasRaces)
      throws IOException {
    for (Source conflict : predicted.conflictsInWindows()) {
      // Nothing else that is known would explain such a difference.
      boolean hasShown =
          variesByItself
              && !inquiry.isOpen()
              && reasonOfResults == null
              && !values.differBeforeWindows();
      findings.sources.add(
          hasShown
              ? conflict.with(Source.Evidence.OBSERVED).with(Source.Effect.CHANGES_RESULTS)
              : conflict);
    }
    boolean hasConflicts = findings.has(cause -> cause == Source.Cause.ONE_SIDED);
    List<Source> ofData = new ArrayList<>(values.changedBuffers());
    // What a rank sends after it has used a window may follow from a conflict there.
    ofValues.stream()
        .filter(
            source -> !hasConflicts || source.because() != null || values.isBeforeWindows(source))
        .forEach(ofData::add);
    boolean changesResults = outputs.differ() && (variesByItself || !hasRaces);
    for (Source source : ofData) {
      boolean isKnown = outputs.haveBeenCompared() && (changesResults || isSettled);
      if (source.cause() == Source.Cause.VALUE && !values.areSettled()) {
        // It may be a measured time.
        continue;
      }
      findings.sources.add(
          !isKnown
              ? source
              : changesResults
                  ? source.with(Source.Effect.CHANGES_RESULTS)
                  : withoutEffect(source));
    }
  }

  private Source withoutEffect(Source source) throws IOException {
    Source harmless = source.with(Source.Effect.NONE_SEEN);
    // Every call lies within the main function, so to allow that one would accept them all.
    boolean mayBeCounters =
        source.cause() == Source.Cause.VALUE
            && source.because() == null
            && evidence.outputs.findsAnythingIn(evidence.outputOf(base))
            && !source.plainFunction().matches("(?i)|main_*");
    return mayBeCounters
        ? harmless.withFinding(
            "If its data is no result, as with a count of cycles, accept it with: allow: ['"
                + source.plainFunction()
                + "']")
        : harmless;
  }

  private void concludeValues() throws IOException {
    findings.notes.addAll(values.notes());
    boolean changesBuffers = findings.has(cause -> cause == Source.Cause.BUFFER_REUSE);
    if (changesBuffers) {
      findings.doubts.add("a send buffer changes before its send is complete");
    }
    if (values.differ()
        && values.areSettled()
        && !(inquiry.isOpen() && values.mayAllReachNothing())) {
      findings.values = Agreement.DIFFERS;
      if (!outputs.differ() || reasonOfResults == null) {
        findings.differ("the values that are sent differ");
      }
    } else if (values.differ()) {
      if (outputs.isSettled() || outputs.differ()) {
        findings.doubts.add("values differ, and " + whyUnsettled());
      }
    } else if (values.sendTimes() && !evidence.outputs.findsAnythingIn(evidence.outputOf(base))) {
      findings.doubts.add("values follow the clock, and no result shows whether that matters");
    } else {
      List<RankProcess> processes = base.processes();
      boolean isWhole =
          !processes.isEmpty()
              && processes.stream()
                  .allMatch(process -> process.hasDigests() && process.deviceBuffers() == 0)
              && comparison.gaps().isEmpty();
      List<Trial> others = evidence.others();
      boolean hasSecond =
          !others.isEmpty()
              && others.get(0).isTraced()
              && !others.get(0).execution().lacksChoices();
      findings.values = isWhole && hasSecond && !changesBuffers ? Agreement.SAME : null;
      if (isWhole && !hasSecond && !others.isEmpty()) {
        findings.doubts.add("only one run has a record of its values");
      }
    }
  }

  private String whyUnsettled() throws IOException {
    var record = experiments.recordOf(base);
    if (record.isEmpty()) {
      return "these runs have no record of their clock to show whether they are measured times";
    }
    return record.get().isCut()
        ? "the record of the clock is cut short, so it cannot show whether they are measured times"
        : "no experiment has shown whether they are measured times";
  }

  private void concludeOutputs() throws IOException {
    Agreement agreement = null;
    List<String> missing = evidence.outputs.namesMissingIn(evidence.outputOf(base));
    missing.forEach(
        name ->
            findings.notes.add("The results do not hold " + questions.hider().apply(name) + "."));
    String lacking =
        missing.isEmpty()
            ? questions.lacksResults()
            : "a metric or a dataset under 'outputs' is missing";
    if (outputs.differ()) {
      agreement = Agreement.DIFFERS;
      findings.differ(
          "the results differ"
              + (reasonOfResults == null ? "" : ", because of " + reasonOfResults.cause()));
    } else if (!outputs.isSettled()) {
      String files = Numbers.firstOf(outputs.unsettledFiles(), FILES_NAMED, ", ");
      findings.doubts.add(
          "figures differ in " + questions.hider().apply(files) + ", and " + whyUnsettled());
    } else if (!lacking.isEmpty()) {
      findings.doubts.add(lacking);
    } else if (outputs.haveBeenCompared()) {
      agreement = Agreement.SAME;
    }
    outputs.setAside().note(questions.hider()).ifPresent(findings.notes::add);
    findings.setAside = outputs.setAside().list(questions.hider());
    findings.variation = outputs.variation();
    findings.outputs =
        outputs.summary(agreement, lacking.isEmpty() && outputs.isSettled(), questions.hider());
    if (findings.outputs.areTolerated()) {
      findings.notes.add("Every difference in the results is within the tolerance.");
    }
  }
}
