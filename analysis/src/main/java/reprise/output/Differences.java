package reprise.output;

import java.util.Map;

/**
 * How two runs' results differ, in the order in which it came: metrics and printed output first.
 */
public record Differences(
    Map<Difference.Place, Difference> found, Map<Difference.Place, Stamped> stamped) {
  public static final Differences NONE = new Differences(Map.of(), Map.of());
}
