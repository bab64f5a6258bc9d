package reprise.output;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of results, taken apart.
 *
 * @param shape its words, with # for each number and no spaces
 */
record Line(String text, String shape, List<Figure> figures) {
  private static final Pattern NUMBER =
      Pattern.compile(
          "0x\\p{XDigit}+|[-+]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eEdD][-+]?[0-9]{1,3})?");
  private static final Pattern UNIT_OF_TIME =
      Pattern.compile(" *([mun]?s(ecs?|econds?)?|min|%)(?![a-zA-Z])");
  private static final String PROCESS_ID = "PID";

  /** A number as it was printed. */
  record Figure(String digits, boolean hasUnitOfTime) {
    /** Not a number for an address or a process id. */
    double value() {
      return digits.startsWith("0x") || digits.equals(PROCESS_ID)
          ? Double.NaN
          : Double.parseDouble(digits.replaceFirst("[dD]", "e"));
    }

    /** Two measured times may well be printed alike with so few digits. */
    boolean isCoarse() {
      return digits.replaceAll("[^0-9]", "").replaceFirst("^0+", "").length() <= 3;
    }
  }

  /** {@code processIds} are those of both runs that are being compared. */
  static Line of(String text, String masked, Set<String> processIds) {
    var shape = new StringBuilder();
    List<Figure> figures = new ArrayList<>();
    Matcher number = NUMBER.matcher(masked);
    while (number.find()) {
      boolean isProcessId = processIds.contains(number.group().replaceAll("^-|\\.$", ""));
      figures.add(
          new Figure(
              isProcessId ? PROCESS_ID : number.group(),
              UNIT_OF_TIME.matcher(masked).region(number.end(), masked.length()).lookingAt()));
      number.appendReplacement(shape, "#");
    }
    return new Line(text, number.appendTail(shape).toString().replaceAll("\\s+", ""), figures);
  }
}
