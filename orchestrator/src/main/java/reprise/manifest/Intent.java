package reprise.manifest;

import java.util.List;
import reprise.comparison.ComparisonSettings;
import reprise.kernel.Kernel;
import reprise.site.Site;
import reprise.slice.Slicing;

/**
 * What a launch sets out to complete. It is all that {@code resume} needs.
 *
 * @param campaign the stored copy of the campaign file
 * @param settings the {@code --set} options
 * @param steps those that follow the whole campaign
 * @param retryBefore attempts that failed in launches before this one are tried again
 */
public record Intent(
    int format,
    String name,
    String campaign,
    List<String> settings,
    List<String> kernels,
    Site site,
    int retryBefore,
    Allowance allowance,
    List<PlannedCell> cells,
    List<PlannedStep> steps) {
  public static final int FORMAT = 1;

  /** The factors by which the site's limits have been raised after jobs were killed at them. */
  public record Allowance(int traceTime, int traceMemory, int analysisTime, int analysisMemory) {
    public static final Allowance AS_GIVEN = new Allowance(1, 1, 1, 1);
  }

  public Intent at(Site other) {
    return new Intent(
        format,
        name,
        campaign,
        settings,
        kernels,
        other,
        retryBefore,
        other.equals(site) ? allowance : Allowance.AS_GIVEN,
        cells,
        steps);
  }

  public Intent retryingBefore(int launch) {
    return new Intent(
        format, name, campaign, settings, kernels, site, launch, allowance, cells, steps);
  }

  public Intent with(Allowance raised) {
    return new Intent(
        format, name, campaign, settings, kernels, site, retryBefore, raised, cells, steps);
  }

  public ComparisonSettings comparisonOf(PlannedCell cell) {
    return new ComparisonSettings(
        kernels.stream().map(Kernel::parse).toList(),
        cell.levels().isEmpty() ? Slicing.AUTO : Slicing.BARRIERS,
        cell.levels());
  }

  /** Whether the other asks for the same results, wherever and however it runs. */
  public boolean hasGoalOf(Intent other) {
    return name.equals(other.name)
        && kernels.equals(other.kernels)
        && cells.equals(other.cells)
        && steps.equals(other.steps);
  }
}
