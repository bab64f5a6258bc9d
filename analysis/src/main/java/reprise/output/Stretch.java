package reprise.output;

import reprise.factor.Variation;

/** What was done to the times and figures that the second of two runs got, beside the first. */
public enum Stretch {
  NONE,
  DOUBLED,
  STRETCHED;

  /** Floats, and dates in doubles, round a duration by about this part. */
  private static final double ROUNDING = 1e-4;

  private static final double ROUGHLY = 0.1;

  /** A number that is drawn by chance comes that near to a double once in a thousand times. */
  private static final double PRECISELY = 1e-3;

  private static final double[] RATIOS = {2, 0.5, 4, 0.25};

  /** With so many steps of its last digit, a number can show a square. */
  private static final int STEPS_FOR_SQUARE = 100;

  /** A unit is that of a number's last printed digit. Returns the bits of each {@link Fit}. */
  int fitsOf(double a, double unitOfA, double b, double unitOfB) {
    int fits = Math.abs(a) <= 1.5 * unitOfA ? Fit.TINY.bit() : 0;
    if (this == NONE || !Double.isFinite(a) || !Double.isFinite(b) || a * b < 0) {
      return fits;
    }
    if (this == DOUBLED) {
      return fits | doubled(Math.abs(a), unitOfA, Math.abs(b), unitOfB);
    }
    // A format that drops trailing zeros prints 0 whatever its precision.
    double unit = a == 0 ? Math.min(unitOfA, unitOfB) : unitOfA;
    return fits | stretched(Math.abs(a), unit, Math.abs(b));
  }

  private static int doubled(double a, double unitOfA, double b, double unitOfB) {
    int fits = 0;
    for (double ratio : RATIOS) {
      double off = Math.abs(b - ratio * a);
      double printing = (ratio * unitOfA + unitOfB) / 2;
      boolean isSquare = ratio > 2 || ratio < 0.5;
      if (off > printing + ROUGHLY * b || (isSquare && a < STEPS_FOR_SQUARE * unitOfA)) {
        continue;
      }
      fits |= ratio < 1 ? Fit.HALVED.bit() : 0;
      if (off <= printing + ROUNDING * b) {
        boolean isPrecise = printing <= PRECISELY * b && !isRound(a);
        fits |= Fit.SCALED.bit() | (isPrecise ? Fit.SCALED_PRECISELY.bit() : 0);
      } else {
        fits |= Fit.SCALED_ROUGHLY.bit();
      }
    }
    double printing = Math.max(unitOfA, unitOfB) * 1.25;
    boolean isKept =
        a == 0
            || Math.abs(b - a) <= printing + PRECISELY * b
            || Math.abs(b - Math.sqrt(2) * a) <= printing + PRECISELY * b;
    return fits | (isKept ? Fit.KEPT.bit() : 0);
  }

  /** A 0.500000 has two digits at most, however many are printed or stored. */
  private static boolean isRound(double number) {
    double leading = number / Math.pow(10, Math.floor(Math.log10(number)) - 1);
    return number == 0 || Math.abs(leading - Math.rint(leading)) < ROUNDING;
  }

  private static int stretched(double a, double unitOfA, double b) {
    // A number that has fallen to zero has fallen at least to its last digit.
    double ratio = b > a ? b / Math.max(a, unitOfA) : a / Math.max(b, unitOfA / 2);
    return (ratio >= Variation.FIGURES_STRETCHED - 1 ? Fit.STRETCHED.bit() : 0)
        | (ratio >= Variation.TIMES_STRETCHED / 2.0 && Double.isFinite(ratio)
            ? Fit.STRETCHED_FULLY.bit()
            : 0);
  }
}
