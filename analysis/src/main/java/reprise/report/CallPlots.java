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
import reprise.model.FunctionNames;
import reprise.model.MpiLaunch;
import reprise.model.SourceFrame;
import reprise.results.CellResult;

/** Draws the calls that were made in flagged slices. */
final class CallPlots {
  private static final int LEFT = Heading.MARGIN;
  private static final int MOST_BARS = 10;
  private static final int LEAST_BOX = 120;
  private static final int LAYER = 76;
  private static final int BOX_HEIGHT = 24;

  private record Box(double x, double y, double width) {}

  private CallPlots() {}

  static Drawing paths(int width, CellResult cell, Flagged flagged) {
    return BarPlot.draw(
        width,
        cell.id() + ": call paths in flagged slices (" + flagged.policy() + ")",
        List.of(
            Heading.Key.ofArea("flagged slices", Palette.VERMILION, Palette.NONE),
            Heading.Key.ofArea("all slices", Palette.PALE_BLUE, Palette.NONE)),
        flagged.callPaths().stream().limit(MOST_BARS).map(CallPlots::rowOf).toList(),
        "Share of the events",
        "%");
  }

  private static BarPlot.Row rowOf(Flagged.PathCount path) {
    return new BarPlot.Row(
        Stream.concat(
                Stream.of(path.mpiFunction() + MpiLaunch.suffixFor(path.mpiLaunch())),
                path.callPath().stream().map(SourceFrame::toString))
            .collect(joining(" < ")),
        List.of(
            List.of(new BarPlot.Piece(100 * path.flaggedShare(), Palette.VERMILION)),
            List.of(new BarPlot.Piece(100 * path.share(), Palette.PALE_BLUE))));
  }

  /** Callers stand above what they call. A thicker arrow carries more events. */
  static Drawing graph(int width, CellResult cell, Flagged flagged) {
    List<List<String>> layers = layers(flagged.callGraph(), width / LEAST_BOX);
    String title = cell.id() + ": call graph of flagged slices (" + flagged.policy() + ")";
    var drawing = new Drawing(width, title);
    int top =
        Heading.draw(
            drawing,
            title,
            List.of(
                new Heading.Key(
                    "calls; a thicker arrow carries more events",
                    (on, x, y) -> on.arrow(x - 8, y, x + 10, y, 0, Palette.BLUE, 1.5))));
    drawing.endingAt(top + LAYER * (layers.size() - 1) + BOX_HEIGHT + Heading.MARGIN);

    Map<String, Box> boxes = new LinkedHashMap<>();
    for (int depth = 0; depth < layers.size(); depth++) {
      List<String> layer = layers.get(depth);
      double slot = (width - 2.0 * LEFT) / layer.size();
      for (int i = 0; i < layer.size(); i++) {
        boxes.put(
            layer.get(i),
            new Box(
                LEFT + slot * (i + 0.5),
                top + LAYER * depth,
                Math.min(slot - 6, Drawing.widthOf(FunctionNames.shorten(layer.get(i))) + 14)));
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
              box.x(),
              box.y() + 17,
              Drawing.MIDDLE,
              Drawing.fit(FunctionNames.shorten(function), box.width() - 6));
        });
    return drawing;
  }

  /** Peels off the functions whose callers are all placed; in a cycle, the busiest goes first. */
  private static List<List<String>> layers(List<Flagged.Edge> edges, int mostInLayer) {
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
              .limit(mostInLayer)
              .toList();
      layers.add(ready.isEmpty() ? List.of(left.iterator().next()) : ready);
      layers.get(layers.size() - 1).forEach(left::remove);
    }
    return layers;
  }
}
