package reprise.campaign;

import java.util.Map;
import reprise.yaml.Scalars;

/** How much of a run is recorded. */
public enum Tracing {
  /** Every event with its whole call path. */
  CALLSTACKS,
  /** Every event with its caller. */
  EVENTS,
  OFF;

  public static Tracing of(Map<String, String> point) {
    return Scalars.choice(Tracing.class)
        .apply(point.getOrDefault(Axis.TRACING.key(), "callstacks"));
  }
}
