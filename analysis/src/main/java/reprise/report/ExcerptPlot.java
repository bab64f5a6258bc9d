package reprise.report;

import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import reprise.figure.Drawing;
import reprise.figure.Palette;
import reprise.graph.VertexKind;
import reprise.results.CellResult;
import reprise.source.Excerpt;

/** Draws two runs' event graphs side by side: ranks across, and logical time downwards. */
final class ExcerptPlot {
  private static final int TOP = 108;
  private static final int LEFT = 56;
  private static final int PANEL = 330;
  private static final int GUTTER = 34;
  private static final double RADIUS = 4.5;

  private final Excerpt excerpt;
  private final Drawing drawing;
  private final int lastTime;
  private final double tick;

  private ExcerptPlot(String title, Excerpt excerpt) {
    this.excerpt = excerpt;
    lastTime =
        excerpt.runs().stream()
            .flatMap(run -> run.events().stream())
            .mapToInt(Excerpt.Event::time)
            .max()
            .orElse(0);
    tick = Math.max(11, Math.min(36, 420.0 / (lastTime + 1)));
    drawing = new Drawing(Chart.WIDTH, (int) (TOP + Math.max(150, tick * lastTime) + 24), title);
    drawing.heading(LEFT, title);
  }

  static Drawing draw(CellResult cell, Excerpt excerpt) {
    var plot =
        new ExcerptPlot(
            cell.id()
                + ": the first difference, at event "
                + excerpt.event()
                + " of rank "
                + excerpt.rank(),
            excerpt);
    plot.drawLegend();
    plot.drawing.upwardText(
        16, TOP + Math.max(150, plot.tick * plot.lastTime) / 2, "Logical time in the excerpt");
    for (int time = 0; time <= plot.lastTime; time += plot.lastTime > 8 ? 5 : 1) {
      plot.drawing.text(LEFT - 12, plot.y(time) + 4, Drawing.END, "" + time);
    }
    plot.drawRun(excerpt.runs().get(0), LEFT);
    plot.drawRun(excerpt.runs().get(1), LEFT + PANEL + GUTTER);
    return plot.drawing;
  }

  private double y(int time) {
    return TOP + tick * time;
  }

  private void drawRun(Excerpt.Run run, double left) {
    List<Integer> ranks = excerpt.ranks();
    IntToDoubleFunction x = rank -> left + PANEL * (ranks.indexOf(rank) + 0.5) / ranks.size();
    drawing.text(left + PANEL / 2.0, TOP - 38, Drawing.MIDDLE, "Ranks in run " + run.number());
    for (int rank : ranks) {
      drawing.text(x.applyAsDouble(rank), TOP - 18, Drawing.MIDDLE, "" + rank);
      drawing.line(
          x.applyAsDouble(rank),
          TOP - 12,
          x.applyAsDouble(rank),
          y(lastTime) + 12,
          Palette.FAINT,
          1.5);
    }
    run.events().stream()
        .filter(Excerpt.Event::isFirstDifference)
        .forEach(event -> drawFirst(x.applyAsDouble(event.rank()), y(event.time())));
    for (Excerpt.Message message :
        run.messages().stream().sorted(Comparator.comparing(Excerpt.Message::differs)).toList()) {
      Excerpt.Event send = run.events().get(message.send());
      Excerpt.Event receive = run.events().get(message.receive());
      drawMessage(
          x.applyAsDouble(send.rank()),
          y(send.time()),
          x.applyAsDouble(receive.rank()),
          y(receive.time()),
          message.differs());
    }
    run.events()
        .forEach(event -> drawEvent(x.applyAsDouble(event.rank()), y(event.time()), event.kind()));
  }

  private void drawFirst(double x, double y) {
    drawing.marker(x, y, 10, 20, Palette.PALE_YELLOW, Palette.INK);
  }

  private void drawMessage(double x1, double y1, double x2, double y2, boolean differs) {
    drawing.arrow(
        x1, y1, x2, y2, RADIUS, differs ? Palette.VERMILION : Palette.GREY, differs ? 1.8 : 0.8);
  }

  private void drawEvent(double x, double y, VertexKind kind) {
    if (kind == VertexKind.SEND || kind == VertexKind.RECEIVE) {
      drawing.marker(
          x, y, RADIUS, 12, kind == VertexKind.SEND ? Palette.BLUE : Palette.PAPER, Palette.BLUE);
    } else {
      drawing.rectangle(x - 4, y - 4, 8, 8, Palette.INK, Palette.NONE);
    }
  }

  private void drawLegend() {
    Chart.legend(
        drawing,
        LEFT,
        0,
        List.of(
            new Chart.Key("send", (x, y) -> drawEvent(x, y, VertexKind.SEND)),
            new Chart.Key("receive", (x, y) -> drawEvent(x, y, VertexKind.RECEIVE)),
            new Chart.Key("other", (x, y) -> drawEvent(x, y, VertexKind.BARRIER)),
            new Chart.Key("same message", (x, y) -> drawMessage(x - 10, y, x + 14, y, false)),
            new Chart.Key("differs", (x, y) -> drawMessage(x - 10, y, x + 14, y, true)),
            new Chart.Key("first difference", this::drawFirst)));
  }
}
