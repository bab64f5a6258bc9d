package reprise.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import reprise.comparison.KernelResult;
import reprise.profile.Profile;
import reprise.results.CellResult;
import reprise.results.SetAside;
import reprise.study.Measure;
import reprise.study.Reading;
import reprise.text.Numbers;

/** A table on the page. The first column names a row. */
record Table(String title, List<String> columns, List<List<String>> rows, boolean holdsNumbers) {
  private static final int MOST_ROWS = 210;

  Table(String title, List<String> columns, List<List<String>> rows) {
    this(title, columns, rows, true);
  }

  /** Empty if there is no row. */
  Optional<Page.TableView> view() {
    int most = holdsNumbers ? MOST_ROWS : rows.size();
    String cut = rows.size() > most ? ", the first " + most + " of " + rows.size() + " rows" : "";
    return rows.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Page.TableView(
                title + cut,
                columns,
                rows.stream().limit(most).map(Page.TableRow::new).toList(),
                holdsNumbers));
  }

  static Table ofDistances(KernelResult kernel) {
    return new Table(
        "The numbers of " + kernel.id(),
        List.of(
            kernel.hasLevels() ? "Level" : "Slice",
            "Least",
            "First quartile",
            "Median",
            "Third quartile",
            "Greatest"),
        kernel.slices().stream()
            .map(
                slice ->
                    row(
                        DistanceWords.label(slice),
                        DoubleStream.of(
                                slice.min(), slice.q1(), slice.median(), slice.q3(), slice.max())
                            .mapToObj(value -> Numbers.rounded(value, 2))))
            .toList());
  }

  static Table ofSetAside(List<SetAside> places) {
    return new Table(
        "Each place, with its evidence",
        List.of("File", "Line or dataset", "Kind", "Evidence"),
        places.stream()
            .map(
                place ->
                    List.of(place.file(), place.place(), place.kind().noun(), place.evidence()))
            .toList(),
        false);
  }

  static Table ofFunctions(Profile profile) {
    return new Table(
        "MPI functions, for one rank in one run",
        List.of("Function", "Calls", "Bytes", "Least seconds", "Mean seconds", "Most seconds"),
        profile.functions().stream()
            .map(
                use ->
                    row(
                        use.function(),
                        DoubleStream.of(
                                use.calls().mean(),
                                use.bytes().mean(),
                                use.seconds().min(),
                                use.seconds().mean(),
                                use.seconds().max())
                            .mapToObj(Table::amount)))
            .toList());
  }

  static Table ofCalls(Profile.TimeUse time) {
    return new Table(
        "The costliest calls, in mean seconds of a rank",
        List.of("Call", "Waiting", "Transfer"),
        time.calls().stream()
            .map(call -> List.of(call.call(), amount(call.waiting()), amount(call.transfer())))
            .toList());
  }

  static Table ofSizes(Profile profile) {
    return new Table(
        "Message sizes in one run",
        List.of("Bytes", "Messages"),
        profile.messageSizes().stream()
            .map(
                sizes ->
                    List.of(
                        sizes.from() + (sizes.to() > sizes.from() ? " to " + sizes.to() : ""),
                        amount(sizes.messages())))
            .toList());
  }

  /** Sets each traced cell against the one that differs from it only by {@code tracing: off}. */
  static Table ofOverhead(List<CellResult> cells) {
    Map<List<Object>, CellResult> untraced = new HashMap<>();
    cells.stream()
        .filter(cell -> "off".equals(cell.parameters().get("tracing")))
        .forEach(cell -> untraced.put(withoutTracing(cell), cell));
    List<List<String>> rows = new ArrayList<>();
    for (CellResult cell : cells) {
      CellResult baseline = untraced.getOrDefault(withoutTracing(cell), cell);
      Optional<Reading> traced = Measure.SECONDS.in(cell);
      Optional<Reading> bare = Measure.SECONDS.in(baseline);
      if (!baseline.id().equals(cell.id()) && traced.isPresent() && bare.isPresent()) {
        Reading ratio = traced.get().over(bare.get());
        rows.add(
            List.of(
                cell.id(),
                StudyWords.withMargin(bare.get()),
                StudyWords.withMargin(traced.get()),
                ratio.estimate() == null ? "too few runs" : StudyWords.withMargin(ratio)));
      }
    }
    return new Table(
        "Tracing overhead: mean seconds of a run, with the 95% interval",
        List.of("Cell", "Untraced", "Traced", "Ratio"), rows);
  }

  private static List<Object> withoutTracing(CellResult cell) {
    Map<String, String> others = new HashMap<>(cell.parameters());
    others.remove("tracing");
    return List.of(cell.experiment(), others);
  }

  private static String amount(double value) {
    return value < 1000 ? Numbers.significant(value, 3) : Numbers.rounded(value, 0);
  }

  private static List<String> row(String name, Stream<String> values) {
    return Stream.concat(Stream.of(name), values).toList();
  }
}
