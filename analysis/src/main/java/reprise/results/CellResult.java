package reprise.results;

import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reprise.comparison.Comparison;
import reprise.comparison.KernelResult;
import reprise.flag.Flagged;
import reprise.graph.Execution;
import reprise.profile.Profile;
import reprise.source.Source;

/**
 * One cell of {@code results.json}. docs/results.md explains each field.
 *
 * @param runs how many finished and were compared
 * @param failures the first few failed attempts
 * @param data the folder with the distances and the table of runs, relative to the results
 *     directory
 */
public record CellResult(
    String id,
    String experiment,
    @JsonSerialize(contentUsing = ParameterValue.class) Map<String, String> parameters,
    int runs,
    int plannedRuns,
    int failedAttempts,
    Verdict verdict,
    @Nullable String reason,
    @Nullable Agreement matching,
    @Nullable Agreement outputs,
    List<String> differingOutputs,
    int distinctExecutions,
    List<Source> sources,
    Expectation.@Nullable Outcome expect,
    List<Claim.Outcome> claims,
    List<Double> publishedMedians,
    Execution.Counts totals,
    List<String> notes,
    List<Failure> failures,
    @Nullable String data,
    Measurements.@Nullable WallTime wallSeconds,
    List<Measurements.Metric> metrics,
    @Nullable Profile profile,
    List<KernelResult> kernels,
    List<Flagged> flagged) {

  /** What was asked of a cell. */
  public record Subject(
      String id,
      String experiment,
      Map<String, String> parameters,
      int plannedRuns,
      @Nullable Expectation expect,
      List<String> allow,
      Published published) {
    /** For runs that come with no campaign. */
    public static Subject named(String id, String name, int runs) {
      return new Subject(id, name, Map.of(), runs, null, List.of(), Published.NOTHING);
    }
  }

  /**
   * What became of the attempts.
   *
   * @param telling how many of the failed ones say something about the program
   */
  public record Attempts(int failed, int telling, List<Failure> examples, List<String> notes) {
    public static final Attempts NONE_FAILED = new Attempts(0, 0, List.of(), List.of());
  }

  public static CellResult of(
      Subject subject,
      Attempts attempts,
      Comparison comparison,
      Measurements measured,
      @Nullable String data) {
    Judgement judgement = Judgement.of(comparison, attempts.telling());
    List<String> notes = new ArrayList<>(attempts.notes());
    notes.addAll(comparison.notes());
    notes.addAll(measured.notes());
    if (judgement.verdict() != Verdict.UNKNOWN) {
      comparison.gaps().forEach(gap -> notes.add("There may be more differences: " + gap + "."));
    }
    Expectation expect = subject.expect();
    return new CellResult(
        subject.id(),
        subject.experiment(),
        subject.parameters(),
        comparison.runs(),
        subject.plannedRuns(),
        attempts.failed(),
        judgement.verdict(),
        judgement.reason(),
        judgement.matching(),
        measured.outputs(),
        measured.differingOutputs(),
        comparison.distinctExecutions(),
        comparison.sources(),
        expect == null
            ? null
            : expect.check(comparison, attempts.telling(), measured.outputs(), subject.allow()),
        subject.published().claims().stream()
            .map(claim -> claim.check(comparison.kernels()))
            .toList(),
        subject.published().medians(),
        comparison.totals(),
        notes,
        attempts.examples(),
        data,
        measured.wallTime(),
        measured.metrics(),
        comparison.profile(),
        comparison.kernels(),
        comparison.flagged());
  }

  /** Lowest for the cells that a reader should see first. */
  public int urgency() {
    return runs < plannedRuns || breaksExpectation() ? 0 : verdict == Verdict.DETERMINISTIC ? 2 : 1;
  }

  public boolean breaksExpectation() {
    return (expect != null && !expect.holds()) || claims.stream().anyMatch(claim -> !claim.holds());
  }

  /** For a cell whose runs could not be compared. */
  public static CellResult unanalysed(Subject subject) {
    return of(
        subject,
        new Attempts(0, 0, List.of(), List.of("The analysis failed; 'reprise status' says why.")),
        Comparison.OF_NO_RUNS,
        Measurements.NONE,
        null);
  }
}
