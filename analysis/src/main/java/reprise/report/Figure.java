package reprise.report;

import java.util.function.IntFunction;
import reprise.figure.Drawing;

/**
 * A drawing that is part of the report.
 *
 * @param name of its files, without the extension
 * @param tab what its switch on the page says
 * @param inWidth draws it anew for a phone, where shrinking would make its text too small
 */
record Figure(String name, String tab, Drawing drawing, IntFunction<Drawing> inWidth) {
  static final int WIDE = 760;

  private static final int NARROW = 358;

  static Figure of(String name, String tab, IntFunction<Drawing> inWidth) {
    return new Figure(name, tab, inWidth.apply(WIDE), inWidth);
  }

  Page.FigureView view() {
    return new Page.FigureView(name, tab, drawing.svg(), inWidth.apply(NARROW).svg());
  }
}
