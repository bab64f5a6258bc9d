package reprise.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import reprise.figure.Drawing;
import reprise.figure.Palette;
import reprise.flag.Flagged;
import reprise.results.CellResult;
import reprise.trace.SourceFrame;

/** Draws the calls that were made in flagged slices. */
final class CallPlots {
  private static final int LEFT = 24;
  private static final int MOST_BARS = 10;
  private static final int BAR_ROW = 46;
  private static final int BAR_WIDTH = 640;
  private static final int MOST_IN_LAYER = 6;
  private static final int LAYER = 76;
  private static final int BOX_HEIGHT = 24;

  private record Box(double x, double y, double width) {}

  private CallPlots() {}

  static Drawing paths(CellResult cell, Flagged flagged) {
    List<Flagged.PathCount> paths = flagged.callPaths().stream().limit(MOST_BARS).toList();
    String title = cell.id() + ": call paths in flagged slices (" + flagged.policy() + ")";
    int bottom = 60 + BAR_ROW * paths.size();
    var drawing = new Drawing(Chart.WIDTH, bottom + 50, title);
    drawing.heading(LEFT, title);
    Chart.legend(
        drawing,
        LEFT,
        0,
        List.of(
            new Chart.Key(
                "flagged slices",
                (x, y) -> drawing.rectangle(x - 8, y - 5, 16, 10, Palette.VERMILION, Palette.NONE)),
            new Chart.Key(
                "all slices",
                (x, y) ->
                    drawing.rectangle(x - 8, y - 5, 16, 10, Palette.PALE_BLUE, Palette.BLUE))));
    double most =
        paths.stream()
            .mapToDouble(path -> Math.max(path.flaggedShare(), path.share()))
            .max()
            .orElseThrow();
    for (int i = 0; i < paths.size(); i++) {
      Flagged.PathCount path = paths.get(i);
      double y = 72 + BAR_ROW * i;
      drawing.text(
          LEFT + 4,
          y,
          Drawing.START,
          Drawing.fit(
              Stream.concat(
                      Stream.of(path.mpiFunction()),
                      path.callPath().stream().map(SourceFrame::toString))
                  .collect(joining(" < ")),
              Chart.WIDTH - 2 * LEFT));
      drawing.rectangle(
          LEFT, y + 5, BAR_WIDTH * path.flaggedShare() / most, 10, Palette.VERMILION, Palette.NONE);
      drawing.rectangle(
          LEFT, y + 16, BAR_WIDTH * path.share() / most, 10, Palette.PALE_BLUE, Palette.BLUE);
    }
    drawing.line(LEFT, 58, LEFT, bottom, Palette.INK, 1);
    drawing.line(LEFT, bottom, LEFT + BAR_WIDTH, bottom, Palette.INK, 1);
    double step = Chart.roundStep(most / 8);
    for (int tick = 0; tick * step <= most; tick++) {
      double x = LEFT + BAR_WIDTH * tick * step / most;
      drawing.line(x, bottom, x, bottom + 4, Palette.INK, 1);
      drawing.text(x, bottom + 19, Drawing.MIDDLE, Numbers.significant(100 * tick * step, 6) + "%");
    }
    drawing.text(LEFT + BAR_WIDTH / 2.0, bottom + 40, Drawing.MIDDLE, "Share of the events");
    return drawing;
  }

  /** Callers stand above what they call. A thicker arrow carries more events. */
  static Drawing graph(CellResult cell, Flagged flagged) {
    List<List<String>> layers = layers(flagged.callGraph());
    String title = cell.id() + ": call graph of flagged slices (" + flagged.policy() + ")";
    var drawing = new Drawing(Chart.WIDTH, 44 + LAYER * layers.size(), title);
    drawing.heading(LEFT, title);
    drawing.text(
        LEFT,
        44,
        Drawing.START,
        "Arrows lead from caller to callee; a thicker one carries more events.");
    Map<String, Box> boxes = new LinkedHashMap<>();
    for (int depth = 0; depth < layers.size(); depth++) {
      List<String> layer = layers.get(depth);
      double slot = (Chart.WIDTH - 2.0 * LEFT) / layer.size();
      for (int i = 0; i < layer.size(); i++) {
        boxes.put(
            layer.get(i),
            new Box(
                LEFT + slot * (i + 0.5),
                62 + LAYER * depth,
                Math.min(slot - 6, Drawing.widthOf(layer.get(i)) + 14)));
      }
    }
    double most = (double) flagged.callGraph().get(0).events();
    for (Flagged.Edge edge : flagged.callGraph()) {
      Box from = boxes.get(edge.caller());
      Box to = boxes.get(edge.callee());
      if (from != null && to != null && from.y() < to.y()) {
        drawing.arrow(
            from.x(),
            from.y() + BOX_HEIGHT,
            to.x(),
            to.y(),
            1,
            Palette.BLUE,
            0.7 + 4 * (double) edge.events() / most);
      }
    }
    boxes.forEach(
        (function, box) -> {
          drawing.rectangle(
              box.x() - box.width() / 2,
              box.y(),
              box.width(),
              BOX_HEIGHT,
              function.startsWith("MPI_") ? Palette.PALE_BLUE : Palette.PAPER,
              Palette.INK);
          drawing.text(
              box.x(), box.y() + 17, Drawing.MIDDLE, Drawing.fit(function, box.width() - 6));
        });
    return drawing;
  }

  /** Peels off the functions whose callers are all placed; in a cycle, the busiest goes first. */
  private static List<List<String>> layers(List<Flagged.Edge> edges) {
    Set<String> left = new LinkedHashSet<>();
    edges.forEach(edge -> left.addAll(List.of(edge.caller(), edge.callee())));
    List<List<String>> layers = new ArrayList<>();
    while (!left.isEmpty()) {
      List<String> ready =
          left.stream()
              .filter(
                  function ->
                      edges.stream()
                          .noneMatch(
                              edge ->
                                  edge.callee().equals(function)
                                      && !edge.caller().equals(function)
                                      && left.contains(edge.caller())))
              .limit(MOST_IN_LAYER)
              .toList();
      layers.add(ready.isEmpty() ? List.of(left.iterator().next()) : ready);
      layers.get(layers.size() - 1).forEach(left::remove);
    }
    return layers;
  }
}
