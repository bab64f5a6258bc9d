package reprise.results;

import java.util.List;

/**
 * What a publication reports of an experiment.
 *
 * @param medians one for each level, or none
 */
public record Published(List<Double> medians, List<Claim> claims) {
  public static final Published NOTHING = new Published(List.of(), List.of());
}
