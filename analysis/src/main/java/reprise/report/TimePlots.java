package reprise.report;

import java.util.ArrayList;
import java.util.List;
import reprise.figure.Drawing;
import reprise.figure.Palette;
import reprise.profile.Profile;
import reprise.results.CellResult;
import reprise.study.Scaling;
import reprise.study.Sweep;
import reprise.text.Numbers;

/** Draws how the time of a rank splits into computing, waiting and transfer. */
final class TimePlots {
  private static final int MOST_CALLS = 6;
  private static final double LEAST_SHARE = 0.005;
  private static final List<Heading.Key> KEYS =
      List.of(
          Heading.Key.ofArea("computing", Palette.BLUE, Palette.NONE),
          Heading.Key.ofArea("waiting for other ranks", Palette.VERMILION, Palette.NONE),
          Heading.Key.ofArea("transfer", Palette.GREEN, Palette.NONE));

  private TimePlots() {}

  static Drawing byCall(int width, CellResult cell, Profile.TimeUse time) {
    List<BarPlot.Row> rows = new ArrayList<>();
    rows.add(
        new BarPlot.Row(
            "Outside MPI: " + Numbers.seconds(time.computing()),
            List.of(List.of(new BarPlot.Piece(time.computing(), Palette.BLUE)))));
    List<Profile.CallTime> shown =
        time.calls().stream()
            .limit(MOST_CALLS)
            .filter(call -> call.seconds() > LEAST_SHARE * time.seconds())
            .toList();
    shown.forEach(call -> rows.add(rowOf(call)));
    var rest =
        new Profile.CallTime(
            "All other calls",
            Math.max(
                0, time.waiting() - shown.stream().mapToDouble(Profile.CallTime::waiting).sum()),
            Math.max(
                0, time.transfer() - shown.stream().mapToDouble(Profile.CallTime::transfer).sum()));
    if (rest.seconds() > LEAST_SHARE * time.seconds()) {
      rows.add(rowOf(rest));
    }
    return BarPlot.draw(
        width,
        cell.id() + ": where the time goes",
        KEYS,
        rows,
        "Mean seconds of a rank in a run",
        "");
  }

  private static BarPlot.Row rowOf(Profile.CallTime call) {
    return new BarPlot.Row(
        call.call() + ": " + Numbers.seconds(call.seconds()),
        List.of(
            List.of(
                new BarPlot.Piece(call.waiting(), Palette.VERMILION),
                new BarPlot.Piece(call.transfer(), Palette.GREEN))));
  }

  /** Under ideal scaling, all bars are as long as the first. */
  static Drawing alongAxis(int width, Scaling scaling, String setting, List<CellResult> line) {
    Sweep sweep = scaling.sweep;
    boolean isWeak = line.get(0).scalesWeakly();
    List<BarPlot.Row> rows = new ArrayList<>();
    for (CellResult cell : line) {
      double factor = isWeak ? 1 : Numbers.parse(sweep.valueOf(cell));
      String label =
          sweep.axis() + " " + sweep.valueOf(cell) + (cell.hasFailures() ? " (runs failed)" : "");
      List<BarPlot.Piece> bar =
          cell.timeUse()
              .map(
                  time ->
                      List.of(
                          new BarPlot.Piece(factor * time.computing(), Palette.BLUE),
                          new BarPlot.Piece(factor * time.waiting(), Palette.VERMILION),
                          new BarPlot.Piece(factor * time.transfer(), Palette.GREEN)))
              .orElse(List.of());
      rows.add(new BarPlot.Row(label, List.of(bar)));
    }
    return BarPlot.draw(
        width,
        line.get(0).experiment()
            + (setting.isEmpty() ? "" : " with " + setting)
            + ": where the time goes; with ideal scaling all bars are equal",
        KEYS,
        rows,
        isWeak ? "Seconds of a rank" : "Seconds of a rank × " + sweep.axis(),
        "");
  }
}
