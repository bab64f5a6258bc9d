package reprise.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import reprise.comparison.Estimate;
import reprise.figure.Drawing;
import reprise.figure.Palette;
import reprise.results.CellResult;

/** Draws the mean distance between whole runs across one axis of an experiment's matrix. */
final class AxisPlot {
  private static final int MOST_LABELS = 12;

  private AxisPlot() {}

  /** The axes along which some measured cells of one experiment lie. */
  static List<String> axesOf(List<CellResult> cells) {
    return cells.get(0).parameters().keySet().stream()
        .filter(axis -> valuesOf(axis, cells).size() > 1)
        .toList();
  }

  static boolean isMeasured(CellResult cell) {
    return !cell.kernels().isEmpty() && cell.kernels().get(0).meanDistance() != null;
  }

  private static List<String> valuesOf(String axis, List<CellResult> cells) {
    return cells.stream().map(cell -> cell.parameters().getOrDefault(axis, "")).distinct().toList();
  }

  private static Estimate distanceOf(CellResult cell) {
    return requireNonNull(cell.kernels().get(0).meanDistance());
  }

  static Drawing draw(String axis, List<CellResult> cells) {
    List<String> values = valuesOf(axis, cells);
    // An axis that is zipped with this one has one value at each of its values, and makes no line
    // of its own.
    List<String> others =
        axesOf(cells).stream()
            .filter(
                other ->
                    cells.stream()
                            .map(
                                cell ->
                                    Arrays.asList(
                                        cell.parameters().get(axis), cell.parameters().get(other)))
                            .distinct()
                            .count()
                        > values.size())
            .toList();
    Map<String, List<CellResult>> lines =
        cells.stream()
            .collect(
                Collectors.groupingBy(
                    cell ->
                        others.stream()
                            .map(other -> other + " " + cell.parameters().get(other))
                            .collect(joining(", ")),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<String> names = List.copyOf(lines.keySet());
    int count = Math.min(names.size(), Palette.SERIES.size());
    List<String> shown =
        IntStream.range(0, count)
            .mapToObj(i -> names.get(i * (names.size() - 1) / Math.max(1, count - 1)))
            .toList();
    var chart =
        new Chart(
            cells.get(0).experiment()
                + ": mean distance with its 95% interval"
                + (count < names.size()
                    ? ", in " + count + " of " + names.size() + " settings"
                    : ""),
            others.isEmpty() ? 0 : (count + 1) / 2,
            shown.stream()
                .flatMap(name -> requireNonNull(lines.get(name)).stream())
                .mapToDouble(cell -> distanceOf(cell).high())
                .max()
                .orElse(0));
    chart.axes(Drawing.fit(axis, 600), "Distance (" + cells.get(0).kernels().get(0).id() + ")");
    double slot = (Chart.RIGHT - Chart.LEFT) / (double) values.size();
    int every = (values.size() - 1) / MOST_LABELS + 1;
    IntStream.range(0, values.size())
        .filter(i -> i % every == 0)
        .forEach(
            i ->
                chart.tick(
                    Chart.LEFT + slot * (i + 0.5), Drawing.fit(values.get(i), slot * every - 6)));
    List<Chart.Key> keys = new ArrayList<>();
    for (int line = 0; line < count; line++) {
      int colour = Palette.SERIES.get(line);
      int corners = List.of(12, 4, 3).get(line % 3);
      int fill = line < 3 ? colour : Palette.PAPER;
      var key =
          new Chart.Key(
              Drawing.fit(shown.get(line), 290),
              (x, y) -> chart.drawing.marker(x, y, 5, corners, fill, colour));
      double shift = (line - (count - 1) / 2.0) * Math.min(5, slot / 8);
      drawLine(
          chart,
          requireNonNull(lines.get(shown.get(line))),
          cell -> Chart.LEFT + shift + slot * (values.indexOf(cell.parameters().get(axis)) + 0.5),
          colour,
          key);
      keys.add(key);
    }
    for (int first = 0; first < count && !others.isEmpty(); first += 2) {
      Chart.legend(
          chart.drawing, Chart.LEFT, first / 2, keys.subList(first, Math.min(count, first + 2)));
    }
    return chart.drawing;
  }

  private static void drawLine(
      Chart chart,
      List<CellResult> cells,
      ToDoubleFunction<CellResult> across,
      int colour,
      Chart.Key key) {
    for (int i = 0; i < cells.size(); i++) {
      double x = across.applyAsDouble(cells.get(i));
      Estimate distance = distanceOf(cells.get(i));
      if (i + 1 < cells.size()) {
        chart.drawing.line(
            x,
            chart.y(distance.mean()),
            across.applyAsDouble(cells.get(i + 1)),
            chart.y(distanceOf(cells.get(i + 1)).mean()),
            colour,
            1.2);
      }
      chart.drawing.line(
          x, chart.y(Math.max(0, distance.low())), x, chart.y(distance.high()), colour, 2);
      key.sample().accept(x, chart.y(distance.mean()));
    }
  }
}
