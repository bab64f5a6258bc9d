package reprise.output;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import reprise.stamp.Circumstances;

/** Two runs, on either side of a new year. */
final class Occasions {
  static final Circumstances FIRST =
      of("2026-12-31T23:59:07Z", 51, "node9", 40001, "5f3a9c0e11d2b748-000009");
  static final Circumstances SECOND =
      of("2027-01-01T00:00:03Z", 10, "node10", 40777, "a07be2419cc3f065-000010");

  private Occasions() {}

  private static Circumstances of(String start, int seconds, String host, long id, String attempt) {
    long first = Instant.parse(start).getEpochSecond();
    return new Circumstances(
        List.of(new Circumstances.Span(first, first + seconds)),
        ZoneOffset.ofHours(-5),
        Set.of(host),
        Set.of(id),
        attempt);
  }

  static Pairing pairing(Tolerance tolerance, Stretch stretch) {
    return new Pairing(tolerance, stretch, FIRST, SECOND);
  }
}
