package reprise.report;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;
import reprise.text.Numbers;

/** Writes the fields of a row. */
final class Csv {
  private static final Pattern NUMBER = Pattern.compile("[+-]?[0-9.]+([eEdD][+-]?[0-9]+)?");

  private Csv() {}

  static String of(List<?> fields) {
    return fields.stream()
        .map(
            field ->
                field instanceof Double number
                    ? Numbers.rounded(number, 9)
                    : text(field.toString()))
        .collect(joining(","));
  }

  /** A spreadsheet would run text that starts like a formula, unless an apostrophe comes first. */
  private static String text(String value) {
    String inert =
        value.matches("(?s)[=+@\\-\\t\\r].*") && !NUMBER.matcher(value).matches()
            ? "'" + value
            : value;
    return inert.matches("(?s).*[,\"\\n\\r].*") ? "\"" + inert.replace("\"", "\"\"") + "\"" : inert;
  }
}
