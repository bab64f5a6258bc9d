package reprise.report;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import reprise.figure.Drawing;
import reprise.figure.Palette;
import reprise.text.Numbers;

/** A drawing with a title, a legend, and labelled axes whose vertical one includes 0. */
final class Chart {
  final Drawing drawing;
  final int left;
  final int right;
  final int top;
  final int bottom;

  private final double step;
  private final int firstTick;
  private final int ticks;
  private double labelsEnd;

  Chart(int width, String title, List<Heading.Key> keys, double least, double greatest) {
    drawing = new Drawing(width, title);
    top = Heading.draw(drawing, title, keys);
    bottom = top + (width < Figure.WIDE ? 220 : 270);
    drawing.endingAt(bottom + 52);
    double depth = Math.min(0, least);
    double reach = greatest > 0 ? greatest : depth < 0 ? 0 : 1;
    step = roundStep((reach - depth) / 6);
    firstTick = (int) Math.floor(depth / step);
    ticks = (int) Math.ceil(reach / step);
    double widestLabel =
        IntStream.rangeClosed(firstTick, ticks)
            .mapToDouble(tick -> Drawing.widthOf(label(tick)))
            .max()
            .orElseThrow();
    left = (int) (36 + widestLabel);
    right = width - Heading.MARGIN;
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

  /** The lowest tick lies above the axis, where marks on it can be seen. */
  double y(double value) {
    double lowest = bottom - 10;
    return lowest - (lowest - top) * (value / step - firstTick) / (ticks - firstTick);
  }

  void axes(String across, String up) {
    for (int tick = firstTick; tick <= ticks; tick++) {
      double height = y(tick * step);
      drawing.line(left, height, right, height, Palette.FAINT, 1);
      drawing.text(left - 8, height + 4, Drawing.END, label(tick));
    }
    drawing.line(left, top, left, bottom, Palette.INK, 1);
    drawing.line(left, bottom, right, bottom, Palette.INK, 1);
    drawing.text(
        (left + right) / 2.0, bottom + 42, Drawing.MIDDLE, Drawing.fit(across, right - left));
    drawing.upwardText(18, (top + bottom) / 2.0, Drawing.fit(up, bottom - top + 60));
  }

  /** Takes ticks from the left, and leaves out a label that would touch the one before. */
  void tick(double x, String label) {
    drawing.line(x, bottom, x, bottom + 4, Palette.INK, 1);
    double half = Drawing.widthOf(label) / 2;
    if (x - half >= labelsEnd && x + half <= drawing.width) {
      drawing.text(x, bottom + 19, Drawing.MIDDLE, label);
      labelsEnd = x + half + 8;
    }
  }

  private String label(int tick) {
    return Numbers.significant(tick * step, 6);
  }
}
