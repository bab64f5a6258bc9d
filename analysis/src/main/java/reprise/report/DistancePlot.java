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
import reprise.text.Numbers;

/** Draws the distribution of one kernel's distances in each slice. */
final class DistancePlot {
  private static final int MOST_LABELS = 14;
  private static final int MOST_SEPARATE = 40;
  private static final double GROUP_WIDTH = 16;
  private static final double WIDEST_HALF = 34;
  private static final double SMOOTHING_BINS = 1.3;

  /** How a slice's distances are shown. All but the last stand at even steps. */
  enum Style {
    VIOLIN,
    BOX,
    SCATTER,
    TIME
  }

  /**
   * One kernel of a cell.
   *
   * @param points each slice's, for a scatter plot
   * @param isTrial whether the campaign departs from the settings of the published medians
   */
  record Subject(CellResult cell, KernelResult kernel, List<List<Double>> points, boolean isTrial) {
    List<Double> published() {
      return kernel.equals(cell.kernels().get(0)) && kernel.hasLevels()
          ? cell.publishedMedians()
          : List.of();
    }

    /** The kernel's first flags. */
    Optional<Flagged> flagged() {
      return cell.flagged().stream()
          .filter(set -> set.kernel().equals(kernel.id()) && !set.slices().isEmpty())
          .findFirst();
    }
  }

  private final KernelResult kernel;
  private final List<SliceSummary> slices;
  private final Style style;
  private final Chart chart;
  private final Drawing drawing;
  private final double slot;
  private final double lastSecond;

  /** Too many slices are drawn in groups, since each would be a hairline. */
  private final int groupSize;

  private DistancePlot(int width, Subject subject, Style style) {
    kernel = subject.kernel();
    this.style = style;
    slices = kernel.slices();
    int room = (int) ((width - 80) / GROUP_WIDTH);
    groupSize = slices.size() > MOST_SEPARATE ? (slices.size() - 1) / room + 1 : 1;
    chart =
        new Chart(
            width,
            subject.cell().id()
                + ": "
                + (kernel.hasLevels() && slices.size() > 1
                    ? DistanceWords.correlations(kernel)
                    : "how far apart the runs are in each slice"),
            keys(subject),
            0,
            DoubleStream.concat(
                    slices.stream().mapToDouble(SliceSummary::max),
                    subject.published().stream().mapToDouble(Double::doubleValue))
                .max()
                .orElse(0));
    drawing = chart.drawing;
    slot = (chart.right - chart.left) / (double) slices.size();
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

  static Drawing draw(int width, Subject subject, Style style) {
    var plot = new DistancePlot(width, subject, style);
    if (plot.groupSize == 1) {
      subject.flagged().ifPresent(plot::markFlagged);
    }
    plot.drawAxes();
    List<Double> published = subject.published();
    for (int i = 0; i < plot.slices.size(); i++) {
      if (style == Style.SCATTER || plot.groupSize == 1) {
        plot.drawSlice(i, i < subject.points().size() ? subject.points().get(i) : List.of());
      } else if (i % plot.groupSize == 0) {
        plot.drawGroup(i, Math.min(plot.slices.size(), i + plot.groupSize));
      }
      int level = plot.slices.get(i).index();
      if (level >= 0 && level < published.size()) {
        drawPublished(
            plot.drawing, plot.x(i) + plot.half() * 0.75, plot.chart.y(published.get(level)));
      }
    }
    return plot.drawing;
  }

  private void drawGroup(int first, int end) {
    List<SliceSummary> group = slices.subList(first, end);
    double from = x(first) - half();
    double across = Math.max(3, x(end - 1) + half() - from - 1);
    double highest = chart.y(group.stream().mapToDouble(SliceSummary::max).max().orElseThrow());
    double lowest = chart.y(group.stream().mapToDouble(SliceSummary::min).min().orElseThrow());
    double middle =
        chart.y(group.stream().mapToDouble(SliceSummary::median).average().orElseThrow());
    drawing.rectangle(from, highest, across, lowest - highest, Palette.PALE_BLUE, Palette.NONE);
    drawing.line(from, middle, from + across, middle, Palette.VERMILION, 2.5);
  }

  private double x(int position) {
    return style == Style.TIME
        ? xOfSecond(requireNonNull(slices.get(position).seconds()))
        : chart.left + slot * (position + 0.5);
  }

  private double xOfSecond(double second) {
    return chart.left + 10 + (chart.right - chart.left - 20) * second / lastSecond;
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
            ? "Seconds to the end of the slice"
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
        .forEach(i -> chart.tick(x(i), DistanceWords.label(slices.get(i))));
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

  private static void drawPublished(Drawing drawing, double x, double y) {
    drawing.marker(x, y, 5, 4, Palette.PAPER, Palette.INK);
  }

  private List<Heading.Key> keys(Subject subject) {
    List<Heading.Key> keys = new ArrayList<>();
    if (groupSize > 1 && style != Style.SCATTER) {
      keys.add(
          Heading.Key.ofArea("range in " + groupSize + " slices", Palette.PALE_BLUE, Palette.NONE));
      keys.add(Heading.Key.ofLine("mean of their medians", Palette.VERMILION, 2.5));
    } else {
      keys.add(Heading.Key.ofLine("median", Palette.VERMILION, 2.5));
      keys.add(
          switch (style) {
            case SCATTER ->
                new Heading.Key(
                    "a pair of runs",
                    (on, x, y) -> on.marker(x, y, 1.9, 6, Palette.BLUE, Palette.NONE));
            case BOX, TIME -> Heading.Key.ofArea("middle half", Palette.PALE_BLUE, Palette.BLUE);
            case VIOLIN ->
                new Heading.Key(
                    "middle half",
                    (on, x, y) -> on.rectangle(x - 2, y - 7, 4, 14, Palette.INK, Palette.NONE));
          });
    }
    if (!subject.published().isEmpty()) {
      keys.add(
          new Heading.Key(
              subject.isTrial()
                  ? "published median, at other settings than this trial"
                  : "published median",
              DistancePlot::drawPublished));
    }
    subject
        .flagged()
        .filter(set -> groupSize == 1)
        .ifPresent(
            set ->
                keys.add(
                    Heading.Key.ofArea(
                        "flagged (" + set.policy() + ")", Palette.PALE_YELLOW, Palette.GREY)));
    return keys;
  }
}
