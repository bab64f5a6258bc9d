package reprise.manifest;

import java.util.List;
import java.util.Map;
import reprise.campaign.Shape;
import reprise.campaign.SiteOverrides;
import reprise.results.CellResult;

/**
 * A cell with all that jobs need to know of it.
 *
 * @param ingredients what its fingerprint was taken from, by a name that users understand
 * @param levels a pattern's level in each slice; empty for a command
 */
public record PlannedCell(
    CellResult.Subject subject,
    String fingerprint,
    Map<String, String> ingredients,
    Shape shape,
    SiteOverrides overrides,
    List<Double> levels,
    Recipe recipe,
    List<PlannedStep> steps) {
  public String id() {
    return subject.id();
  }

  public int runs() {
    return subject.plannedRuns();
  }
}
