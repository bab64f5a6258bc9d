package reprise.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import reprise.graph.Execution;
import reprise.profile.Profile;
import reprise.profile.Spread;
import reprise.results.CellResult;
import reprise.results.Failure;
import reprise.results.Measurements;
import reprise.source.Source;

/** What the page's template is told of one cell. */
final class CellView {
  private static final int MOST_SOURCES = 10;
  private static final int MOST_METRICS = 50;

  private CellView() {}

  /** What every cell has: its row in the overview. */
  static Map<String, Object> row(CellResult cell, boolean hasSection) {
    return Map.of(
        "id",
        cell.id(),
        "verdict",
        Findings.word(cell.verdict()),
        "grounds",
        Findings.grounds(cell),
        "hasSection",
        hasSection,
        "source",
        cell.sources().isEmpty() ? "" : SourceWords.call(cell.sources().get(0).call()));
  }

  /** A brief section has the words and the first figure. */
  static Map<String, Object> section(CellResult cell, CellFigures figures, boolean isFull) {
    Map<String, Object> view = new HashMap<>(row(cell, true));
    view.put(
        "parameters",
        cell.parameters().entrySet().stream()
            .map(axis -> Map.of("name", axis.getKey(), "value", axis.getValue()))
            .toList());
    view.put("details", Findings.details(cell));
    view.put("notes", notes(cell));
    view.put("isBrief", !isFull);
    view.put(
        "sources",
        cell.sources().stream()
            .limit(isFull ? MOST_SOURCES : 2)
            .map(source -> source(source, isFull))
            .toList());
    view.put(
        "failures",
        cell.failures().stream()
            .limit(isFull ? Integer.MAX_VALUE : 1)
            .map(failure -> failure(failure, isFull))
            .toList());
    view.put(
        "parts",
        (isFull
                ? parts(cell, figures)
                : figures.kernels().stream()
                    .flatMap(List::stream)
                    .limit(1)
                    .flatMap(figure -> part("", List.of(), List.of(List.of(figure)), List.of())))
            .toList());
    return view;
  }

  private static Stream<Map<String, Object>> parts(CellResult cell, CellFigures figures) {
    Profile profile = cell.profile();
    return Stream.of(
            part("Where two runs part", List.of(), List.of(figures.excerpt()), List.of()),
            part(
                "How far apart the runs are",
                Findings.flags(cell, false),
                figures.kernels(),
                cell.kernels().stream().map(Table::ofDistances).toList()),
            part(
                "Were there enough runs?",
                Confidence.of(cell),
                List.of(figures.heatMap()),
                List.of()),
            part("Calls in flagged slices", List.of(), List.of(figures.calls()), List.of()),
            part(
                "Use of MPI",
                List.of(),
                List.of(figures.traffic()),
                profile == null
                    ? List.of()
                    : List.of(Table.ofFunctions(profile), Table.ofSizes(profile))),
            part(
                "Metrics",
                Findings.metrics(cell).stream().limit(MOST_METRICS).toList(),
                List.of(),
                List.of()))
        .flatMap(part -> part);
  }

  /** Nothing if it would be empty. The figures of a group take turns in one place. */
  static Stream<Map<String, Object>> part(
      String title, List<String> lines, List<List<Figure>> groups, List<Table> tables) {
    List<Map<String, Object>> shown =
        groups.stream()
            .filter(group -> !group.isEmpty())
            .map(
                group ->
                    Map.<String, Object>of(
                        "group",
                        group.get(0).name(),
                        "hasTabs",
                        group.size() > 1,
                        "figures",
                        group.stream().map(Figure::view).toList()))
            .toList();
    List<Map<String, Object>> filled =
        tables.stream().flatMap(table -> table.view().stream()).toList();
    return lines.isEmpty() && shown.isEmpty() && filled.isEmpty()
        ? Stream.empty()
        : Stream.of(
            Map.of(
                "heading",
                Stream.of(title).filter(text -> !text.isEmpty()).toList(),
                "lines",
                lines,
                "groups",
                shown,
                "tables",
                filled));
  }

  static Map<String, Object> source(Source source, boolean isFull) {
    Source.Code code = isFull ? source.code() : null;
    return Map.of(
        "cause",
        Findings.word(source.cause()),
        "headline",
        SourceWords.headline(source),
        "facts",
        isFull ? SourceWords.details(source) : SourceWords.details(source).subList(0, 1),
        "hasCode",
        code != null,
        "code",
        code == null
            ? List.of()
            : IntStream.range(0, code.lines().size())
                .mapToObj(
                    i ->
                        Map.of(
                            "number",
                            code.firstLine() + i,
                            "text",
                            code.lines().get(i),
                            "isSource",
                            code.firstLine() + i == source.line()))
                .toList());
  }

  private static Map<String, Object> failure(Failure failure, boolean isFull) {
    return Map.of(
        "run",
        failure.run(),
        "cause",
        failure.cause(),
        "positions",
        failure.positions().stream().limit(isFull ? 20 : 3).toList(),
        "log",
        failure.log(),
        "hasTail",
        isFull && !failure.logTail().isEmpty(),
        "tail",
        isFull ? failure.logTail() : "");
  }

  private static List<String> notes(CellResult cell) {
    List<String> notes = new ArrayList<>(cell.notes());
    Execution.Counts totals = cell.totals();
    if (totals.events() > 0) {
      boolean allMatched = totals.sends() > 0 && totals.unmatchedSends() == 0;
      notes.add(
          "The runs hold "
              + Numbers.counted(totals.events(), "event")
              + " and "
              + Numbers.counted(totals.sends(), "send")
              + (allMatched ? ", each matched to its receive." : "."));
    }
    Measurements.WallTime time = cell.wallSeconds();
    if (time != null) {
      String phases =
          time.launch() == null || time.mpi() == null || time.shutdown() == null
              ? ""
              : ": "
                  + seconds(time.launch())
                  + " to launch, "
                  + seconds(time.mpi())
                  + " from MPI_Init to MPI_Finalize, and "
                  + seconds(time.shutdown())
                  + " to shut down";
      notes.add("A run took " + seconds(time.total()) + " on average" + phases + ".");
    }
    return notes;
  }

  private static String seconds(Spread values) {
    return Numbers.significant(values.mean(), 2) + " s";
  }
}
