package reprise.report;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import reprise.comparison.KernelResult;

/** Draws the distribution of one kernel's distances in each slice. */
final class ViolinPlot {
  private static final int WIDTH = 760;
  private static final int HEIGHT = 380;
  private static final int LEFT = 70;
  private static final int RIGHT = WIDTH - 20;
  private static final int TOP = 60;
  private static final int BOTTOM = HEIGHT - 52;
  private static final int MOST_LABELS = 14;
  private static final double WIDEST_HALF = 34;
  private static final double SMOOTHING_BINS = 1.3;

  // From Okabe and Ito's palette for colour-blind readers.
  private static final String BODY = "#b5dcf3";
  private static final String OUTLINE = "#0072b2";
  private static final String MEDIAN = "#d55e00";
  private static final String INK = "#222";

  private final KernelResult kernel;
  private final Svg svg;
  private final double tickStep;
  private final int ticks;
  private final double slot;

  private ViolinPlot(String cellId, KernelResult kernel) {
    this.kernel = kernel;
    svg =
        new Svg(WIDTH, HEIGHT, "Distances between the runs of " + cellId + " under " + kernel.id());
    double greatest =
        Math.max(
            1,
            kernel.slices().stream().mapToDouble(KernelResult.SliceSummary::max).max().orElse(0));
    tickStep = roundStep(greatest / 6);
    ticks = (int) Math.ceil(greatest / tickStep);
    slot = (RIGHT - LEFT) / (double) kernel.slices().size();
  }

  static String draw(String cellId, KernelResult kernel) {
    var plot = new ViolinPlot(cellId, kernel);
    plot.svg.heading(LEFT, 22, cellId);
    plot.svg.text(LEFT, 42, "start", Findings.correlations(kernel));
    plot.drawLegend();
    plot.drawAxes();
    for (int i = 0; i < kernel.slices().size(); i++) {
      plot.drawSlice(plot.x(i), kernel.slices().get(i));
    }
    return plot.svg.finish();
  }

  /** The smallest of 1, 2 and 5 times a power of ten that is at least the given step. */
  private static double roundStep(double step) {
    double power = Math.pow(10, Math.floor(Math.log10(step)));
    return DoubleStream.of(1, 2, 5)
        .map(factor -> factor * power)
        .filter(round -> round >= step)
        .findFirst()
        .orElse(10 * power);
  }

  private double x(int position) {
    return LEFT + slot * (position + 0.5);
  }

  /** Zero lies above the axis, where marks on it can be seen. */
  private double y(double distance) {
    double zero = BOTTOM - 10;
    return zero - (zero - TOP) * distance / (ticks * tickStep);
  }

  private void drawLegend() {
    svg.line(RIGHT - 196, 38, RIGHT - 178, 38, MEDIAN, 2.5);
    svg.text(RIGHT - 172, 42, "start", "median");
    svg.rectangle(RIGHT - 92, 31, 4, 14, INK);
    svg.text(RIGHT - 82, 42, "start", "middle half");
  }

  private void drawAxes() {
    for (int tick = 0; tick <= ticks; tick++) {
      double height = y(tick * tickStep);
      svg.line(LEFT, height, RIGHT, height, "#e4e4e4", 1);
      svg.text(LEFT - 8, height + 4, "end", Numbers.rounded(tick * tickStep, 2));
    }
    svg.line(LEFT, TOP, LEFT, BOTTOM, INK, 1);
    svg.line(LEFT, BOTTOM, RIGHT, BOTTOM, INK, 1);

    List<KernelResult.SliceSummary> slices = kernel.slices();
    int every = (int) roundStep(Math.max(1, slices.size() / (double) MOST_LABELS));
    for (int i = 0; i < slices.size(); i++) {
      KernelResult.SliceSummary slice = slices.get(i);
      if (slice.index() % every == 0) {
        Double level = slice.nondeterminism();
        svg.line(x(i), BOTTOM, x(i), BOTTOM + 4, INK, 1);
        svg.text(
            x(i),
            BOTTOM + 19,
            "middle",
            level == null ? String.valueOf(slice.index()) : Numbers.level(level));
      }
    }
    svg.text(
        (LEFT + RIGHT) / 2.0,
        HEIGHT - 10,
        "middle",
        kernel.hasLevels() ? "Level of non-determinism" : "Slice");
    svg.upwardText(18, (TOP + BOTTOM) / 2.0, "Distance (" + kernel.id() + ")");
  }

  private void drawSlice(double x, KernelResult.SliceSummary slice) {
    double half = Math.min(WIDEST_HALF, slot * 0.44);
    if (slice.max() > slice.min()) {
      drawBody(x, half, slice);
      double box = Math.min(4, half * 0.6);
      svg.rectangle(x - box / 2, y(slice.q3()), box, y(slice.q1()) - y(slice.q3()), INK);
    }
    double reach = Math.max(half / 2, Math.min(half, 4));
    svg.line(x - reach, y(slice.median()), x + reach, y(slice.median()), MEDIAN, 2.5);
  }

  /** The body ends at the least and the greatest distance, so it shows none that did not occur. */
  private void drawBody(double x, double half, KernelResult.SliceSummary slice) {
    List<Long> bins = slice.histogram();
    double[] density =
        IntStream.rangeClosed(0, bins.size()).mapToDouble(edge -> smoothed(bins, edge)).toArray();
    double densest = Arrays.stream(density).max().orElseThrow();
    double[] xs = new double[2 * density.length];
    double[] ys = new double[xs.length];
    for (int up = 0, down = xs.length - 1; up < down; up++, down--) {
      xs[up] = x + half * density[up] / densest;
      xs[down] = 2 * x - xs[up];
      ys[up] = y(slice.min() + (slice.max() - slice.min()) * up / bins.size());
      ys[down] = ys[up];
    }
    svg.polygon(xs, ys, BODY, OUTLINE);
  }

  private static double smoothed(List<Long> bins, int edge) {
    double sum = 0;
    for (int bin = 0; bin < bins.size(); bin++) {
      double away = (bin + 0.5 - edge) / SMOOTHING_BINS;
      sum += bins.get(bin).doubleValue() * Math.exp(-away * away / 2);
    }
    return sum;
  }
}
