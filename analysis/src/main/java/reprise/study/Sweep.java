package reprise.study;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reprise.results.CellResult;
import reprise.text.Numbers;

/**
 * The cells of one experiment along an axis that varies.
 *
 * @param values numbers in their order, and anything else as it was typed
 * @param lines the cells in that order, for each setting of the other axes
 */
public record Sweep(String axis, List<String> values, Map<String, List<CellResult>> lines) {
  public static List<List<CellResult>> byExperiment(List<CellResult> cells) {
    return List.copyOf(
        cells.stream()
            .collect(
                Collectors.groupingBy(
                    CellResult::experiment, LinkedHashMap::new, Collectors.toList()))
            .values());
  }

  /** Takes the cells of one experiment. */
  public static List<Sweep> through(List<CellResult> cells) {
    List<String> varying =
        cells.get(0).parameters().keySet().stream()
            .filter(axis -> countSettings(List.of(axis), cells) > 1)
            .toList();
    return varying.stream().map(axis -> along(axis, varying, cells)).toList();
  }

  private static Sweep along(String axis, List<String> varying, List<CellResult> cells) {
    List<String> values = valuesOf(axis, cells);
    // An axis that is zipped with this one has one value at each of its values, and makes no line
    // of its own.
    List<String> others =
        varying.stream()
            .filter(other -> countSettings(List.of(axis, other), cells) > values.size())
            .toList();
    Comparator<CellResult> order =
        Stream.concat(others.stream(), Stream.of(axis))
            .map(each -> orderAlong(each, cells))
            .reduce(Comparator::thenComparing)
            .orElseThrow();
    Map<String, List<CellResult>> lines =
        cells.stream()
            .sorted(order)
            .collect(
                Collectors.groupingBy(
                    cell ->
                        others.stream()
                            .map(other -> other + " " + settingOf(other, cell))
                            .collect(joining(", ")),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return new Sweep(axis, values, lines);
  }

  private static List<String> valuesOf(String axis, List<CellResult> cells) {
    List<String> typed = cells.stream().map(cell -> settingOf(axis, cell)).distinct().toList();
    return areNumbers(typed)
        ? typed.stream().sorted(Comparator.comparingDouble(Numbers::parse)).toList()
        : typed;
  }

  private static Comparator<CellResult> orderAlong(String axis, List<CellResult> cells) {
    List<String> values = valuesOf(axis, cells);
    return Comparator.comparingInt(cell -> values.indexOf(settingOf(axis, cell)));
  }

  private static long countSettings(List<String> axes, List<CellResult> cells) {
    return cells.stream()
        .map(cell -> axes.stream().map(axis -> settingOf(axis, cell)).toList())
        .distinct()
        .count();
  }

  private static String settingOf(String axis, CellResult cell) {
    return cell.parameters().getOrDefault(axis, "");
  }

  private static boolean areNumbers(List<String> values) {
    return values.stream().allMatch(Numbers.DECIMAL.asMatchPredicate());
  }

  public String valueOf(CellResult cell) {
    return settingOf(axis, cell);
  }

  public boolean isNumeric() {
    return areNumbers(values);
  }

  public List<CellResult> cells() {
    return lines.values().stream().flatMap(List::stream).toList();
  }
}
