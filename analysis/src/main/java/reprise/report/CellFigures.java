package reprise.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import reprise.comparison.KernelResult;
import reprise.comparison.Views;
import reprise.flag.Flagged;
import reprise.results.CellResult;
import reprise.source.Excerpt;

/**
 * All figures of one cell, by the part of the page that shows them.
 *
 * @param kernels for each, its figure in every style
 */
record CellFigures(
    List<List<Figure>> kernels,
    List<Figure> excerpt,
    List<Figure> heatMap,
    List<Figure> calls,
    List<Figure> traffic) {
  private static final int MOST_FLAG_SETS = 3;

  static CellFigures of(CellResult cell, Views views) {
    Excerpt excerpt = views.excerpt();
    Views.HeatMap heatMap = views.heatMap();
    return new CellFigures(
        cell.kernels().stream()
            .map(
                kernel ->
                    ofKernel(cell, kernel, views.points().getOrDefault(kernel.id(), List.of())))
            .toList(),
        excerpt == null
            ? List.of()
            : List.of(
                new Figure(cell.id() + ".first-difference", "", ExcerptPlot.draw(cell, excerpt))),
        heatMap == null
            ? List.of()
            : List.of(new Figure(cell.id() + ".runs", "", MatrixPlot.ofRuns(cell, heatMap))),
        ofCalls(cell),
        Optional.ofNullable(cell.profile())
            .flatMap(profile -> MatrixPlot.ofTraffic(cell, profile.matrix()))
            .map(drawing -> new Figure(cell.id() + ".messages", "", drawing))
            .stream()
            .toList());
  }

  /** Distances that are all 0 look the same in every style. */
  private static List<Figure> ofKernel(
      CellResult cell, KernelResult kernel, List<List<Double>> points) {
    return Arrays.stream(DistancePlot.Style.values())
        .limit(
            kernel.slices().isEmpty()
                ? 0
                : !kernel.hasDistance() ? 1 : DistancePlot.hasTimes(kernel) ? 4 : 3)
        .map(
            style ->
                new Figure(
                    cell.id()
                        + "."
                        + kernel.id()
                        + (style == DistancePlot.Style.VIOLIN ? "" : "." + Findings.word(style)),
                    style == DistancePlot.Style.TIME ? "by wall time" : Findings.word(style),
                    DistancePlot.draw(cell, kernel, style, points)))
        .toList();
  }

  private static List<Figure> ofCalls(CellResult cell) {
    Set<List<Integer>> seen = new HashSet<>();
    List<Figure> figures = new ArrayList<>();
    for (Flagged flagged : cell.flagged()) {
      if (!flagged.callPaths().isEmpty()
          && seen.size() < MOST_FLAG_SETS
          && seen.add(flagged.slices())) {
        String number = seen.size() == 1 ? "" : "-" + seen.size();
        figures.add(
            new Figure(
                cell.id() + ".call-paths" + number,
                "call paths" + number,
                CallPlots.paths(cell, flagged)));
        if (!flagged.callGraph().isEmpty()) {
          figures.add(
              new Figure(
                  cell.id() + ".call-graph" + number,
                  "call graph" + number,
                  CallPlots.graph(cell, flagged)));
        }
      }
    }
    return figures;
  }

  List<Figure> all() {
    return Stream.concat(kernels.stream(), Stream.of(excerpt, heatMap, calls, traffic))
        .flatMap(List::stream)
        .toList();
  }
}
