package reprise.report;

import java.util.List;
import reprise.figure.Drawing;
import reprise.figure.Palette;
import reprise.text.Numbers;

/** Horizontal bars under their labels, above an axis from 0. */
final class BarPlot {
  private static final int LEFT = Heading.MARGIN;
  private static final int THICKNESS = 11;

  /** A part of a bar. */
  record Piece(double length, int fill) {}

  /** A label, and one or more bars of pieces that lie end to end. */
  record Row(String label, List<List<Piece>> bars) {}

  private BarPlot() {}

  /** {@code unit} follows each number on the axis. */
  static Drawing draw(
      int width, String title, List<Heading.Key> keys, List<Row> rows, String axis, String unit) {
    var drawing = new Drawing(width, title);
    int top = Heading.draw(drawing, title, keys) - 8;
    double most =
        rows.stream()
            .flatMap(row -> row.bars().stream())
            .mapToDouble(bar -> bar.stream().mapToDouble(Piece::length).sum())
            .max()
            .orElseThrow();
    double span = width - LEFT - 30;
    double y = top;
    for (Row row : rows) {
      for (String line :
          Drawing.wrap(row.label(), width - 2 * LEFT - 4, width < Figure.WIDE ? 2 : 1)) {
        y += 16;
        drawing.text(LEFT + 4, y, Drawing.START, line);
      }
      y += 5;
      for (List<Piece> bar : row.bars()) {
        double x = LEFT;
        for (Piece piece : bar) {
          drawing.rectangle(
              x, y, span * piece.length() / most, THICKNESS, piece.fill(), Palette.NONE);
          x += span * piece.length() / most;
        }
        y += THICKNESS + 1;
      }
      y += 4;
    }
    drawing.line(LEFT, top, LEFT, y, Palette.INK, 1);
    drawing.line(LEFT, y, LEFT + span, y, Palette.INK, 1);
    double step = Chart.roundStep(most * 80 / span);
    for (int tick = 0; tick * step <= most; tick++) {
      double x = LEFT + span * tick * step / most;
      drawing.line(x, y, x, y + 4, Palette.INK, 1);
      drawing.text(
          x, y + 19, Drawing.MIDDLE, Numbers.significant(tick * step, 6) + (tick == 0 ? "" : unit));
    }
    drawing.text(LEFT + span / 2, y + 40, Drawing.MIDDLE, axis);
    return drawing.endingAt(y + 50);
  }
}
