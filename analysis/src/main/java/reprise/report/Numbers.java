package reprise.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import reprise.profile.Spread;

/** Numbers for people to read, the same in every locale. */
public final class Numbers {
  private Numbers() {}

  /** At most {@code places} decimals, and no zeros at the end. */
  public static String rounded(double value, int places) {
    return BigDecimal.valueOf(value)
        .setScale(places, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }

  /** Such as "1 run" and "1,200 runs". */
  public static String counted(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  static String range(Spread values) {
    return values.min() == values.max()
        ? significant(values.min(), 12)
        : significant(values.min(), 12)
            + " to "
            + significant(values.max(), 12)
            + ", mean "
            + significant(values.mean(), 6);
  }

  static String significant(double value, int digits) {
    BigDecimal rounded =
        BigDecimal.valueOf(value).round(new MathContext(digits)).stripTrailingZeros();
    return Math.abs(value) < 1e-6 && value != 0 ? rounded.toString() : rounded.toPlainString();
  }

  static String level(double level) {
    return rounded(level, 9);
  }

  static String correlation(@Nullable Double value) {
    return value == null ? "undefined" : String.format(Locale.ROOT, "%.2f", value);
  }
}
