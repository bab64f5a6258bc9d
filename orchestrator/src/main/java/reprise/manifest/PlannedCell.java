package reprise.manifest;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reprise.campaign.Shape;
import reprise.campaign.SiteOverrides;
import reprise.results.CellResult;

/**
 * A cell with all that jobs need to know of it.
 *
 * @param fingerprint names the folder of its runs: its set-up's, and a generation after the first
 * @param ingredients its set-up, by the keys of {@link Ingredient}
 * @param sameAcross the axes along which it has to give the results of the other cells
 * @param retried the failed attempts whose cause has been mended, by their folders' names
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
    List<PlannedStep> steps,
    List<String> sameAcross,
    List<String> retried) {
  /** Enough to halve a million calls twice. A program without a fault needs three. */
  private static final int USUAL_FOLLOW_UPS = 64;

  public PlannedCell {
    // Format 1 has none.
    retried = requireNonNullElse(retried, List.of());
    // Formats 1 and 2 have none.
    sameAcross = requireNonNullElse(sameAcross, List.of());
  }

  public PlannedCell storedAs(String folder) {
    return with(subject, folder, ingredients, recipe, List.of());
  }

  public PlannedCell withHelpers(Recipe.@Nullable Recorder recorder, String keeper) {
    return with(subject, fingerprint, ingredients, recipe.with(recorder, keeper), retried);
  }

  public PlannedCell madeOf(Map<String, String> other) {
    return with(subject, Ingredient.fingerprintOf(other), other, recipe, List.of());
  }

  public PlannedCell retrying(List<String> attempts) {
    return with(subject, fingerprint, ingredients, recipe, attempts);
  }

  public PlannedCell withRuns(int runs) {
    return with(subject.withRuns(runs), fingerprint, ingredients, recipe, retried);
  }

  private PlannedCell with(
      CellResult.Subject asked,
      String folder,
      Map<String, String> setUp,
      Recipe how,
      List<String> attempts) {
    return new PlannedCell(
        asked, folder, setUp, shape, overrides, levels, how, steps, sameAcross, attempts);
  }

  public String id() {
    return subject.id();
  }

  public int runs() {
    return subject.plannedRuns();
  }

  /** A pattern races on purpose, so nothing is to be found out about it. */
  public int mostFollowUps() {
    return !recipe.isExamined()
        ? 0
        : requireNonNullElse(
            recipe.observation().checks().followUps(), recipe.isPattern() ? 0 : USUAL_FOLLOW_UPS);
  }
}
