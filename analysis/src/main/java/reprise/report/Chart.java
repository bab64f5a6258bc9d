package reprise.report;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.DoubleStream;
import reprise.figure.Drawing;
import reprise.figure.Palette;

/** A drawing with a title, a legend, and labelled axes whose vertical one starts at 0. */
final class Chart {
  static final int WIDTH = 760;
  static final int LEFT = 76;
  static final int RIGHT = WIDTH - 24;
  private static final int PLOT_HEIGHT = 270;
  private static final int ROW = 19;

  /** An entry of the legend, which draws its sample around a point. */
  record Key(String label, BiConsumer<Double, Double> sample) {}

  final Drawing drawing;
  final int top;
  final int bottom;
  private final double step;
  private final int ticks;

  Chart(String title, int legendRows, double greatest) {
    top = 42 + ROW * legendRows;
    bottom = top + PLOT_HEIGHT;
    drawing = new Drawing(WIDTH, bottom + 52, title);
    drawing.heading(LEFT, title);
    double reach = greatest > 0 ? greatest : 1;
    step = roundStep(reach / 6);
    ticks = (int) Math.ceil(reach / step);
  }

  /** The smallest of 1, 2 and 5 times a power of ten that is at least the given step. */
  static double roundStep(double step) {
    double power = Math.pow(10, Math.floor(Math.log10(step)));
    return DoubleStream.of(1, 2, 5)
        .map(factor -> factor * power)
        .filter(round -> round >= step)
        .findFirst()
        .orElse(10 * power);
  }

  /** Zero lies above the axis, where marks on it can be seen. */
  double y(double value) {
    double zero = bottom - 10;
    return zero - (zero - top) * value / (ticks * step);
  }

  void axes(String across, String up) {
    for (int tick = 0; tick <= ticks; tick++) {
      double height = y(tick * step);
      drawing.line(LEFT, height, RIGHT, height, Palette.FAINT, 1);
      drawing.text(LEFT - 8, height + 4, Drawing.END, Numbers.significant(tick * step, 6));
    }
    drawing.line(LEFT, top, LEFT, bottom, Palette.INK, 1);
    drawing.line(LEFT, bottom, RIGHT, bottom, Palette.INK, 1);
    drawing.text((LEFT + RIGHT) / 2.0, bottom + 42, Drawing.MIDDLE, across);
    drawing.upwardText(18, (top + bottom) / 2.0, Drawing.fit(up, PLOT_HEIGHT + 60));
  }

  void tick(double x, String label) {
    drawing.line(x, bottom, x, bottom + 4, Palette.INK, 1);
    drawing.text(x, bottom + 19, Drawing.MIDDLE, label);
  }

  /** Draws one row of the legend, counted from 0. */
  static void legend(Drawing drawing, double left, int row, List<Key> keys) {
    double x = left;
    double y = 40 + ROW * row;
    for (Key key : keys) {
      key.sample().accept(x + 8, y);
      String label = Drawing.fit(key.label(), WIDTH - x - 24);
      drawing.text(x + 22, y + 4, Drawing.START, label);
      x += 40 + Drawing.widthOf(label);
    }
  }
}
