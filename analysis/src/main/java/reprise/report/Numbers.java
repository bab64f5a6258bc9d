package reprise.report;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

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

  static String level(double level) {
    return rounded(level, 9);
  }

  static String correlation(@Nullable Double value) {
    return value == null ? "undefined" : String.format(Locale.ROOT, "%.2f", value);
  }
}
