package reprise.output;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the differing numbers of one place are like.
 *
 * @param hasFractions whether one has digits after its point
 * @param isPercentage whether a percent sign follows them
 * @param isCoarse whether all have too few digits for doubling alone to prove anything
 * @param largestChange unlike a {@link Deviation}, of numbers that are read with their units
 * @param unit of the last digit that the first run prints; not a number unless all have the same
 * @param least of the numbers of both runs and 0, and {@code greatest} likewise
 */
public record Figures(
    Map<Fit, Positions> fitting,
    boolean hasFractions,
    boolean isPercentage,
    boolean isCoarse,
    double largestChange,
    double unit,
    double least,
    double greatest) {
  static final Figures NONE = new Figures(Map.of(), false, false, false, 0, Double.NaN, 0, 0);
  private static final Fit[] FITS = Fit.values();
  private static final int STEPS_OF_FINE_NUMBER = 1000;

  /** Where the numbers fit in one of these ways. */
  public Positions at(Fit... fits) {
    Positions found = Positions.NONE;
    for (Fit fit : fits) {
      found = found.and(fitting.getOrDefault(fit, Positions.NONE));
    }
    return found;
  }

  public boolean has(Fit fit) {
    return fitting.containsKey(fit);
  }

  Figures and(Figures other) {
    Map<Fit, Positions> both = new EnumMap<>(Fit.class);
    both.putAll(fitting);
    other.fitting.forEach((fit, positions) -> both.merge(fit, positions, Positions::and));
    return new Figures(
        both,
        hasFractions || other.hasFractions,
        isPercentage && other.isPercentage,
        isCoarse && other.isCoarse,
        Math.max(largestChange, other.largestChange),
        unit == other.unit ? unit : Double.NaN,
        Math.min(least, other.least),
        Math.max(greatest, other.greatest));
  }

  static final class Builder {
    private final Stretch stretch;
    private final boolean isPercentage;
    private final Positions.@Nullable Builder[] fitting = new Positions.Builder[FITS.length];
    private boolean hasFractions;
    private boolean hasNumbers;
    private boolean hasFineNumber;
    private double largestChange;
    private double least;
    private double greatest;
    private double unit = Double.NaN;

    Builder(Stretch stretch, boolean isPercentage) {
      this.stretch = stretch;
      this.isPercentage = isPercentage;
    }

    /** A unit is that of a number's last printed digit, and 0 for a binary fraction. */
    void add(long position, double a, double unitOfA, double b, double unitOfB) {
      unit = hasNumbers && unit != unitOfA ? Double.NaN : unitOfA;
      hasNumbers = true;
      least = Math.min(least, Math.min(a, b));
      greatest = Math.max(greatest, Math.max(a, b));
      largestChange = Math.max(largestChange, Math.abs(a - b));
      hasFractions |= unitOfA < 1 || unitOfB < 1;
      hasFineNumber |= Math.abs(a) > STEPS_OF_FINE_NUMBER * unitOfA;
      add(position, position, stretch.fitsOf(a, unitOfA, b, unitOfB));
    }

    void add(long first, long last, int fits) {
      for (int left = fits; left != 0; left &= left - 1) {
        int fit = Integer.numberOfTrailingZeros(left);
        Positions.Builder known = fitting[fit];
        if (known == null) {
          known = new Positions.Builder(0);
          fitting[fit] = known;
        }
        known.add(first, last);
      }
    }

    Figures build() {
      Map<Fit, Positions> built = new EnumMap<>(Fit.class);
      for (Fit fit : FITS) {
        Positions.Builder known = fitting[fit.ordinal()];
        if (known != null) {
          built.put(fit, known.build());
        }
      }
      return new Figures(
          built,
          hasFractions,
          isPercentage,
          hasNumbers && !hasFineNumber,
          largestChange,
          unit,
          least,
          greatest);
    }
  }
}
