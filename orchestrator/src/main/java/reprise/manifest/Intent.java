package reprise.manifest;

import java.util.List;
import java.util.stream.Stream;
import reprise.campaign.Text;
import reprise.comparison.Analysis;
import reprise.comparison.ComparisonSettings;
import reprise.site.Site;

/**
 * What a launch sets out to complete. It is all that {@code resume} needs.
 *
 * @param citation the publication that the campaign repeats; empty for none
 * @param steps those that follow the whole campaign
 * @param retryBefore attempts that failed in launches before this one are tried again
 */
public record Intent(
    int format,
    String name,
    String citation,
    Origin origin,
    Analysis analysis,
    Site site,
    int retryBefore,
    Allowance allowance,
    List<PlannedCell> cells,
    List<PlannedStep> steps) {
  public static final int FORMAT = 3;

  /** The factors by which the site's limits have been raised after jobs were killed at them. */
  public record Allowance(int traceTime, int traceMemory, int analysisTime, int analysisMemory) {
    public static final Allowance AS_GIVEN = new Allowance(1, 1, 1, 1);
  }

  public Intent at(Site other) {
    return new Intent(
        format,
        name,
        citation,
        origin,
        analysis,
        other,
        retryBefore,
        other.equals(site) ? allowance : Allowance.AS_GIVEN,
        cells,
        steps);
  }

  public Intent of(List<PlannedCell> others) {
    return new Intent(
        format, name, citation, origin, analysis, site, retryBefore, allowance, others, steps);
  }

  /** With that many runs in each cell, as if it had been launched with {@code --runs}. */
  public Intent withRuns(int runs) {
    return new Intent(
        format,
        name,
        citation,
        origin.withSetting("runs=" + runs),
        analysis,
        site,
        retryBefore,
        allowance,
        cells.stream().map(cell -> cell.withRuns(runs)).toList(),
        steps);
  }

  public Intent retryingBefore(int launch) {
    return new Intent(
        format, name, citation, origin, analysis, site, launch, allowance, cells, steps);
  }

  public Intent with(Allowance raised) {
    return new Intent(
        format, name, citation, origin, analysis, site, retryBefore, raised, cells, steps);
  }

  public ComparisonSettings comparisonOf(PlannedCell cell) {
    return ComparisonSettings.of(analysis, cell.levels(), false);
  }

  /** The settings by which it departs from a publication. */
  public List<String> trial() {
    boolean isPublished =
        !citation.isEmpty()
            || cells.stream().anyMatch(cell -> !cell.subject().published().claims().isEmpty());
    return isPublished ? origin.shareableSettings() : List.of();
  }

  private static PlannedCell goalOf(PlannedCell cell) {
    return cell.retrying(List.of()).withHelpers(null, "");
  }

  /** Whether the other asks for the same results, wherever and however it runs. */
  public boolean hasGoalOf(Intent other) {
    return name.equals(other.name)
        && analysis.equals(other.analysis)
        && cells.stream()
            .map(Intent::goalOf)
            .toList()
            .equals(other.cells.stream().map(Intent::goalOf).toList())
        && steps.equals(other.steps);
  }

  /** The variables that the campaign and its launchers refer to as {@code ${env.NAME}}. */
  public Stream<String> referredVariables() {
    Stream<Text> words =
        Stream.concat(
            cells.stream()
                .flatMap(cell -> site.software().with(cell.overrides()).launcher().stream()),
            Stream.concat(steps.stream(), cells.stream().flatMap(cell -> cell.steps().stream()))
                .flatMap(step -> step.arguments().stream()));
    return Stream.concat(
            cells.stream().flatMap(cell -> cell.recipe().guard().environmentNames().stream()),
            words.flatMap(Text::environmentNames))
        .distinct();
  }
}
