package reprise.output;

/** How a number of the first run relates to the other run's. Several of these may hold. */
public enum Fit {
  /** It is zero or one in its last digit, so doubling it need not show. */
  TINY,

  // Under Stretch.DOUBLED.

  /** It is doubled or halved, to its printed precision. A square counts too. */
  SCALED,
  /** It is scaled, in so many digits that chance is ruled out. */
  SCALED_PRECISELY,
  /** It is nearly scaled, as a brief duration is that was rounded on the way. */
  SCALED_ROUGHLY,
  /** It is scaled down. */
  HALVED,
  /** It has stayed as a ratio of times does, or a spread that goes with the root of a time. */
  KEPT,

  // Under Stretch.STRETCHED.

  /** It is several times as large, or as small. */
  STRETCHED,
  /** It has moved about as far as the clock, which no bounded result can. */
  STRETCHED_FULLY;

  int bit() {
    return 1 << ordinal();
  }
}
