package reprise.output;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reprise.stamp.Circumstances;
import reprise.stamp.StampPairing;

/** What the comparers of two runs' files share, and where they leave what they find. */
final class Pairing {
  private final Tolerance tolerance;
  private final Stretch stretch;
  private final Circumstances a;
  private final Circumstances b;
  private final Map<Difference.Place, Difference> found = new LinkedHashMap<>();
  private final Map<Difference.Place, Stamped> stamped = new LinkedHashMap<>();
  private @Nullable StampPairing stamps;

  Pairing(Tolerance tolerance, Stretch stretch, Circumstances a, Circumstances b) {
    this.tolerance = tolerance;
    this.stretch = stretch;
    this.a = a;
    this.b = b;
  }

  Tolerance tolerance() {
    return tolerance;
  }

  Stretch stretch() {
    return stretch;
  }

  /** Most pairs of runs have equal files, and never need this. */
  StampPairing stamps() {
    if (stamps == null) {
      stamps = StampPairing.of(a, b);
    }
    return stamps;
  }

  void add(Difference difference) {
    found.merge(difference.place(), difference, Difference::and);
  }

  void add(Stamped place) {
    stamped.putIfAbsent(place.place(), place);
  }

  Differences differences() {
    return new Differences(found, stamped);
  }
}
