package reprise.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import reprise.comparison.KernelResult;
import reprise.comparison.KernelResult.SliceSummary;
import reprise.figure.Drawing;
import reprise.figure.Palette;
import reprise.flag.Flagged;
import reprise.results.CellResult;

/** Draws the distribution of one kernel's distances in each slice. */
final class DistancePlot {
  private static final int MOST_LABELS = 14;
  private static final double WIDEST_HALF = 34;
  private static final double SMOOTHING_BINS = 1.3;

  /** How a slice's distances are shown. All but the last stand at even steps. */
  enum Style {
    VIOLIN,
    BOX,
    SCATTER,
    TIME
  }

  private final KernelResult kernel;
  private final List<SliceSummary> slices;
  private final Style style;
  private final Chart chart;
  private final Drawing drawing;
  private final double slot;
  private final double lastSecond;

  private DistancePlot(CellResult cell, KernelResult kernel, Style style, List<Double> published) {
    this.kernel = kernel;
    this.style = style;
    slices = kernel.slices();
    chart =
        new Chart(
            cell.id()
                + (kernel.hasDistance() && slices.size() > 1
                    ? ": " + Findings.correlations(kernel)
                    : ""),
            1,
            DoubleStream.concat(
                    slices.stream().mapToDouble(SliceSummary::max),
                    published.stream().mapToDouble(Double::doubleValue))
                .max()
                .orElse(0));
    drawing = chart.drawing;
    slot = (Chart.RIGHT - Chart.LEFT) / (double) slices.size();
    lastSecond =
        slices.stream()
            .mapToDouble(slice -> requireNonNullElse(slice.seconds(), 0.0))
            .max()
            .orElse(0);
  }

  static boolean hasTimes(KernelResult kernel) {
    return kernel.slices().stream().allMatch(slice -> slice.seconds() != null)
        && kernel.slices().stream().anyMatch(slice -> requireNonNull(slice.seconds()) > 0);
  }

  /** Takes each slice's points for a scatter plot. The kernel's first flags are marked. */
  static Drawing draw(
      CellResult cell, KernelResult kernel, Style style, List<List<Double>> points) {
    List<Double> published =
        kernel.equals(cell.kernels().get(0)) && kernel.hasLevels()
            ? cell.publishedMedians()
            : List.of();
    var plot = new DistancePlot(cell, kernel, style, published);
    Optional<Flagged> flagged =
        cell.flagged().stream()
            .filter(set -> set.kernel().equals(kernel.id()) && !set.slices().isEmpty())
            .findFirst();
    flagged.ifPresent(plot::markFlagged);
    plot.drawAxes();
    for (int i = 0; i < plot.slices.size(); i++) {
      plot.drawSlice(i, i < points.size() ? points.get(i) : List.of());
      int level = plot.slices.get(i).index();
      if (level >= 0 && level < published.size()) {
        plot.drawPublished(plot.x(i) + plot.half() * 0.75, plot.chart.y(published.get(level)));
      }
    }
    plot.drawLegend(flagged, !published.isEmpty());
    return plot.drawing;
  }

  private double x(int position) {
    return style == Style.TIME
        ? xOfSecond(requireNonNull(slices.get(position).seconds()))
        : Chart.LEFT + slot * (position + 0.5);
  }

  private double xOfSecond(double second) {
    return Chart.LEFT + 10 + (Chart.RIGHT - Chart.LEFT - 20) * second / lastSecond;
  }

  private double half() {
    return style == Style.TIME ? Math.min(7, slot * 0.44) : Math.min(WIDEST_HALF, slot * 0.44);
  }

  private void markFlagged(Flagged flagged) {
    Set<Integer> indices = Set.copyOf(flagged.slices());
    double width = style == Style.TIME ? 2 * half() + 2 : slot < 8 ? slot + 0.5 : slot - 2;
    IntStream.range(0, slices.size())
        .filter(i -> indices.contains(slices.get(i).index()))
        .forEach(
            i ->
                drawing.rectangle(
                    x(i) - width / 2,
                    chart.top,
                    width,
                    chart.bottom - chart.top,
                    Palette.PALE_YELLOW,
                    Palette.NONE));
  }

  private void drawAxes() {
    chart.axes(
        style == Style.TIME
            ? "Seconds from MPI_Init to the end of the slice"
            : kernel.hasLevels() ? "Level of non-determinism" : "Slice",
        "Distance (" + kernel.id() + ")");
    if (style == Style.TIME) {
      double step = Chart.roundStep(lastSecond / 8);
      IntStream.rangeClosed(0, (int) (lastSecond / step))
          .forEach(tick -> chart.tick(xOfSecond(tick * step), Numbers.significant(tick * step, 6)));
      return;
    }
    int every = (int) Chart.roundStep(Math.max(1, slices.size() / (double) MOST_LABELS));
    IntStream.range(0, slices.size())
        .filter(i -> (slices.get(0).index() + i) % every == 0)
        .forEach(i -> chart.tick(x(i), Findings.label(slices.get(i))));
  }

  private void drawSlice(int position, List<Double> points) {
    SliceSummary slice = slices.get(position);
    double x = x(position);
    double half = half();
    if (style == Style.SCATTER) {
      // The golden ratio spreads neighbours apart, alike in every drawing.
      IntStream.range(0, points.size())
          .forEach(
              i ->
                  drawing.marker(
                      x + half * 1.6 * ((i * 0.618034) % 1 - 0.5),
                      chart.y(points.get(i)),
                      1.9,
                      6,
                      Palette.BLUE,
                      Palette.NONE));
    } else if (slice.max() > slice.min() && style == Style.VIOLIN && half > 2) {
      drawBody(x, half, slice);
      drawBox(x, Math.min(2, half * 0.3), slice, Palette.INK);
    } else if (slice.max() > slice.min()) {
      drawing.line(
          x, chart.y(slice.min()), x, chart.y(slice.max()), Palette.BLUE, Math.min(1, half));
      drawBox(x, half * 0.6, slice, Palette.PALE_BLUE);
    }
    double reach = Math.max(half * 0.6, Math.min(half, 4));
    drawing.line(
        x - reach,
        chart.y(slice.median()),
        x + reach,
        chart.y(slice.median()),
        Palette.VERMILION,
        2.5);
  }

  private void drawBox(double x, double half, SliceSummary slice, int fill) {
    drawing.rectangle(
        x - half,
        chart.y(slice.q3()),
        2 * half,
        chart.y(slice.q1()) - chart.y(slice.q3()),
        fill,
        fill == Palette.INK ? Palette.NONE : Palette.BLUE);
  }

  /** The body ends at the least and the greatest distance, so it shows none that did not occur. */
  private void drawBody(double x, double half, SliceSummary slice) {
    List<Long> bins = slice.histogram();
    double[] density =
        IntStream.rangeClosed(0, bins.size()).mapToDouble(edge -> smoothed(bins, edge)).toArray();
    double densest = Arrays.stream(density).max().orElseThrow();
    double[] xs = new double[2 * density.length];
    double[] ys = new double[xs.length];
    for (int up = 0, down = xs.length - 1; up < down; up++, down--) {
      xs[up] = x + half * density[up] / densest;
      xs[down] = 2 * x - xs[up];
      ys[up] = chart.y(slice.min() + (slice.max() - slice.min()) * up / bins.size());
      ys[down] = ys[up];
    }
    drawing.polygon(xs, ys, Palette.PALE_BLUE, Palette.BLUE);
  }

  private static double smoothed(List<Long> bins, int edge) {
    double sum = 0;
    for (int bin = 0; bin < bins.size(); bin++) {
      double away = (bin + 0.5 - edge) / SMOOTHING_BINS;
      sum += bins.get(bin).doubleValue() * Math.exp(-away * away / 2);
    }
    return sum;
  }

  private void drawPublished(double x, double y) {
    drawing.marker(x, y, 5, 4, Palette.PAPER, Palette.INK);
  }

  private void drawLegend(Optional<Flagged> flagged, boolean hasPublished) {
    List<Chart.Key> keys = new ArrayList<>();
    keys.add(
        new Chart.Key(
            "median", (x, y) -> drawing.line(x - 8, y, x + 8, y, Palette.VERMILION, 2.5)));
    keys.add(
        switch (style) {
          case SCATTER ->
              new Chart.Key(
                  "a pair of runs",
                  (x, y) -> drawing.marker(x, y, 1.9, 6, Palette.BLUE, Palette.NONE));
          case BOX, TIME ->
              new Chart.Key(
                  "middle half",
                  (x, y) ->
                      drawing.rectangle(x - 5, y - 6, 10, 12, Palette.PALE_BLUE, Palette.BLUE));
          case VIOLIN ->
              new Chart.Key(
                  "middle half",
                  (x, y) ->
                      drawing.rectangle(
                          x - 2,
                          y - 7,
                          4,
                          14,
                          half() > 2 ? Palette.INK : Palette.BLUE,
                          Palette.NONE));
        });
    if (hasPublished) {
      keys.add(new Chart.Key("published median", this::drawPublished));
    }
    flagged.ifPresent(
        set ->
            keys.add(
                new Chart.Key(
                    "flagged (" + set.policy() + ")",
                    (x, y) ->
                        drawing.rectangle(
                            x - 7, y - 7, 14, 14, Palette.PALE_YELLOW, Palette.GREY))));
    Chart.legend(drawing, Chart.LEFT, 0, keys);
  }
}
