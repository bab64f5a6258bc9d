package reprise.output;

import static java.util.Map.entry;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The numbers of a line, read with their units. Programs write a duration in several fields, as in
 * 1:05:40 or 2m 3.5s, and choose a unit by its size. Only as one value can it be seen to double.
 * This gives values alone: what is a duration is for experiments to say.
 *
 * @param frame the line's words without the quantities and their units
 */
record Quantities(String frame, List<Quantity> all) {
  private static final Pattern UNIT = Pattern.compile(" *([a-zA-Zµ]+)(.*)", Pattern.DOTALL);
  private static final Map<String, Double> SECONDS =
      Stream.of(
              entry("d day days", 86_400.0),
              entry("h hr hrs hour hours", 3600.0),
              entry("m min mins minute minutes", 60.0),
              entry("s sec secs second seconds", 1.0),
              entry("ms msec msecs", 1e-3),
              entry("us µs usec usecs", 1e-6),
              entry("ns nsec nsecs", 1e-9))
          .flatMap(
              unit -> Stream.of(unit.getKey().split(" ")).map(name -> entry(name, unit.getValue())))
          .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  private static final Pattern BYTES = Pattern.compile("(?i)([kmgt]?)i?b(ytes)?");

  /** The numbers from {@code first} to {@code last}, and the unit of the last one's last digit. */
  record Quantity(int first, int last, double value, double unit) {}

  /** {@code rest} is what follows it up to the next number. */
  private record Unit(double size, boolean isTime, String rest) {}

  static Quantities of(Line line) {
    var frame = new StringBuilder(line.gap(0));
    List<Quantity> all = new ArrayList<>();
    for (int first = 0, last = 0; first < line.numbers(); first = ++last) {
      Unit unit = unitIn(line.gap(last + 1));
      double value = line.value(last) * unit.size;
      while (last + 1 < line.numbers() && line.value(last + 1) >= 0) {
        Unit next = unitIn(line.gap(last + 2));
        if (line.gap(last + 1).equals(":") && line.value(last + 1) < 60) {
          value = 60 * value + line.value(++last);
          unit = new Unit(1, true, next.isTime ? next.rest : line.gap(last + 1));
        } else if (unit.isTime
            && next.isTime
            && next.size < unit.size
            && unit.rest.matches("[ ,:]*")) {
          value += line.value(++last) * next.size;
          unit = next;
        } else {
          break;
        }
      }
      all.add(new Quantity(first, last, value, line.unit(last) * unit.size));
      frame.append('#').append(unit.rest);
    }
    return new Quantities(frame.toString().replaceAll("\\s+", ""), all);
  }

  boolean hasSeveralFields() {
    return all.stream().anyMatch(quantity -> quantity.first < quantity.last);
  }

  private static Unit unitIn(String gap) {
    Matcher word = UNIT.matcher(gap);
    if (word.matches()) {
      Double seconds = SECONDS.get(word.group(1));
      if (seconds != null) {
        return new Unit(seconds, true, word.group(2));
      }
      Matcher bytes = BYTES.matcher(word.group(1));
      if (bytes.matches()) {
        String prefix = bytes.group(1);
        int power = prefix.isEmpty() ? 0 : "kmgt".indexOf(prefix.charAt(0) | ' ') + 1;
        return new Unit(Math.pow(1024, power), false, word.group(2));
      }
    }
    return new Unit(1, false, gap);
  }
}
