package reprise.report;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import reprise.comparison.Views;
import reprise.figure.Drawing;
import reprise.figure.Palette;
import reprise.profile.Profile;
import reprise.results.CellResult;

/** Draws square matrices as heat maps. */
final class MatrixPlot {
  private static final int LEFT = 76;
  private static final int TOP = 40;
  private static final int SIDE = 400;
  private static final int MOST_LABELS = 12;
  private static final int SCALE_STEPS = 25;

  private record Labels(
      String title, String rows, String columns, String scale, List<Integer> numbers) {}

  private MatrixPlot() {}

  static Drawing ofRuns(CellResult cell, Views.HeatMap map) {
    String runs = "Run, ordered by similarity";
    return draw(
        new Labels(
            cell.id() + ": distances between whole runs",
            runs,
            runs,
            "Distance (" + cell.kernels().get(0).id() + ")",
            map.runs()),
        map.least(),
        map.greatest(),
        (row, column) -> Palette.shade(map.share(row, column)));
  }

  /** Empty if no message was sent. */
  static Optional<Drawing> ofTraffic(CellResult cell, Profile.Traffic traffic) {
    List<List<Double>> messages = traffic.messages();
    double most =
        messages.stream().flatMap(List::stream).mapToDouble(Double::doubleValue).max().orElse(0);
    String groups = traffic.ranksPerRow() == 1 ? "" : ", in groups of " + traffic.ranksPerRow();
    var labels =
        new Labels(
            cell.id() + ": who sends to whom",
            "Sending rank" + groups,
            "Receiving rank" + groups,
            "Messages in a run",
            IntStream.range(0, messages.size())
                .mapToObj(row -> row * traffic.ranksPerRow())
                .toList());
    // The least traffic must not look like none.
    return most == 0
        ? Optional.empty()
        : Optional.of(
            draw(
                labels,
                0,
                most,
                (row, column) ->
                    Palette.shade(
                        Math.ceil(SCALE_STEPS * messages.get(row).get(column) / most)
                            / SCALE_STEPS)));
  }

  private static Drawing draw(
      Labels labels, double least, double greatest, IntBinaryOperator colour) {
    var drawing = new Drawing(LEFT + SIDE + 130, TOP + SIDE + 52, labels.title());
    drawing.heading(LEFT, labels.title());
    int size = labels.numbers().size();
    drawing.rectangle(LEFT - 0.5, TOP - 0.5, SIDE + 1, SIDE + 1, Palette.PAPER, Palette.INK);
    drawing.grid(LEFT, TOP, SIDE, size, colour);
    int every =
        size <= 20 && Collections.max(labels.numbers()) < 100 ? 1 : (size - 1) / MOST_LABELS + 1;
    for (int i = 0; i < size; i += every) {
      double middle = SIDE * (i + 0.5) / size;
      drawing.text(LEFT - 7, TOP + middle + 4, Drawing.END, "" + labels.numbers().get(i));
      drawing.text(LEFT + middle, TOP + SIDE + 18, Drawing.MIDDLE, "" + labels.numbers().get(i));
    }
    drawing.text(LEFT + SIDE / 2.0, TOP + SIDE + 42, Drawing.MIDDLE, labels.columns());
    drawing.upwardText(22, TOP + SIDE / 2.0, labels.rows());
    drawScale(drawing, least, greatest, labels.scale());
    return drawing;
  }

  private static void drawScale(Drawing drawing, double least, double greatest, String label) {
    double x = LEFT + SIDE + 18;
    double height = SIDE / (SCALE_STEPS + 1.0);
    drawing.rectangle(x - 0.5, TOP - 0.5, 15, SIDE + 1, Palette.PAPER, Palette.INK);
    for (int step = 0; step <= SCALE_STEPS; step++) {
      drawing.rectangle(
          x,
          TOP + height * step,
          14,
          height + (step < SCALE_STEPS ? 0.5 : 0),
          Palette.shade(1 - step / (double) SCALE_STEPS),
          Palette.NONE);
    }
    double step = Chart.roundStep((greatest - least) / 6);
    for (int tick = (int) Math.ceil(least / step); tick * step <= greatest; tick++) {
      drawing.text(
          x + 20,
          TOP
              + SIDE
              - height / 2
              - (SIDE - height) * (tick * step - least) / (greatest - least)
              + 4,
          Drawing.START,
          Numbers.significant(tick * step, 6));
    }
    drawing.upwardText(x + 84, TOP + SIDE / 2.0, label);
  }
}
