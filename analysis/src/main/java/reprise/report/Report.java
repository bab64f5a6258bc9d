package reprise.report;

import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reprise.comparison.Views;
import reprise.results.CellResult;
import reprise.results.Results;
import reprise.source.Source;
import reprise.storage.Bundled;
import reprise.storage.Json;
import reprise.storage.Parallel;

/** The plot stage: writes {@code results.json}, the figures and the page. */
public final class Report {
  public static final String PAGE = "report.html";
  public static final String FIGURES = "figures";
  public static final String TEMPLATE = "report.html.mustache";

  // The page stays small by giving the most urgent cells a full section, and the next a brief one.
  private static final int MOST_FULL = 24;
  private static final int MOST_BRIEF = 300;
  private static final int FULL_CHARACTERS = 3_500_000;
  private static final int ALL_CHARACTERS = 6_000_000;
  private static final int MOST_ROWS = 2000;
  private static final int MOST_AXIS_FIGURES = 20;
  private static final int MOST_LEADING_SOURCES = 3;

  /** One line of the page's provenance. */
  public record Fact(String name, String value) {}

  private final Results results;
  private final Path figures;
  private final Map<String, Path> comparisons;

  private Report(Results results, Map<String, Path> comparisons, Path figures) {
    this.results = results;
    this.comparisons = comparisons;
    this.figures = figures;
  }

  /** Fills {@code folder}, which must exist. Takes the folder of each compared cell by its id. */
  public static void write(
      Results results,
      Map<String, Path> comparisons,
      List<Fact> provenance,
      String template,
      Path folder)
      throws IOException {
    var report = new Report(results, comparisons, Files.createDirectory(folder.resolve(FIGURES)));
    Map<String, Map<String, Object>> sections = report.drawCells();
    List<CellResult> cells = results.cells();
    Set<String> listed =
        report.byUrgency().stream()
            .limit(MOST_ROWS)
            .map(CellResult::id)
            .collect(Collectors.toSet());
    Map<String, Object> page =
        Map.of(
            "name", results.name(),
            "answer", Findings.overall(results),
            "about",
                Stream.concat(
                        ClaimWords.about(results).stream(), Findings.whereAndWhen(results).stream())
                    .toList(),
            "leading", report.leadingSources(),
            "hasManyCells", cells.size() > 1,
            "rows",
                cells.stream()
                    .filter(cell -> listed.contains(cell.id()))
                    .map(cell -> CellView.row(cell, sections.containsKey(cell.id())))
                    .toList(),
            "unlisted", cells.size() > MOST_ROWS ? List.of(cells.size() - MOST_ROWS) : List.of(),
            "parts",
                CellView.part(
                        "Across the matrix",
                        List.of(),
                        report.drawAxes(),
                        List.of(Table.ofOverhead(cells)))
                    .toList(),
            "cells",
                cells.stream()
                    .map(cell -> sections.get(cell.id()))
                    .filter(Objects::nonNull)
                    .toList(),
            "provenance",
                provenance.stream()
                    .map(fact -> Map.of("name", fact.name(), "value", fact.value()))
                    .toList());
    Files.writeString(
        folder.resolve(PAGE),
        Mustache.compiler()
            .withLoader(
                name -> new StringReader(Bundled.text("templates/" + name + ".html.mustache")))
            .compile(template)
            .execute(page));
    Files.writeString(folder.resolve(Results.FILE), Json.text(results));
  }

  private List<CellResult> byUrgency() {
    return results.cells().stream().sorted(Comparator.comparingInt(CellResult::urgency)).toList();
  }

  /** Saves every cell's figures, and returns the sections that fit on the page by the cell's id. */
  private Map<String, Map<String, Object>> drawCells() throws IOException {
    Map<String, Map<String, Object>> sections = new HashMap<>();
    List<Figure> unsaved = new ArrayList<>();
    long characters = 0;
    for (CellResult cell : byUrgency()) {
      Path comparison = comparisons.get(cell.id());
      CellFigures drawn =
          CellFigures.of(cell, comparison == null ? Views.NONE : Views.read(comparison));
      for (boolean isFull : new boolean[] {true, false}) {
        if (!sections.containsKey(cell.id())
            && sections.size() < (isFull ? MOST_FULL : MOST_BRIEF)) {
          Map<String, Object> section = CellView.section(cell, drawn, isFull);
          int size = section.toString().length();
          if (characters + size <= (isFull ? FULL_CHARACTERS : ALL_CHARACTERS)) {
            sections.put(cell.id(), section);
            characters += size;
          }
        }
      }
      unsaved.addAll(drawn.all());
      if (unsaved.size() > 100) {
        save(unsaved);
        unsaved.clear();
      }
    }
    save(unsaved);
    return sections;
  }

  private List<List<Figure>> drawAxes() throws IOException {
    List<List<Figure>> groups =
        results.cells().stream()
            .filter(AxisPlot::isMeasured)
            .collect(
                Collectors.groupingBy(
                    CellResult::experiment, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .map(
                cells ->
                    AxisPlot.axesOf(cells).stream()
                        .map(
                            axis ->
                                new Figure(
                                    cells.get(0).id()
                                        + ".by-"
                                        + axis.substring(0, Math.min(40, axis.length())),
                                    "by " + axis,
                                    AxisPlot.draw(axis, cells)))
                        .toList())
            .filter(group -> !group.isEmpty())
            .toList();
    save(groups.stream().flatMap(List::stream).toList());
    return groups.stream().limit(MOST_AXIS_FIGURES).toList();
  }

  private void save(List<Figure> all) throws IOException {
    Parallel.map(
        all,
        figure -> {
          figure.drawing().save(figures, figure.name());
          return figure;
        });
  }

  /**
   * The page starts with the sources that weigh most over all cells. One cell's own follow at once
   * anyway.
   */
  private List<Map<String, Object>> leadingSources() {
    record Found(CellResult cell, Source source) {}
    Map<List<Object>, List<Found>> byCall =
        results.cells().stream()
            .flatMap(cell -> cell.sources().stream().map(source -> new Found(cell, source)))
            .collect(
                Collectors.groupingBy(
                    found -> List.of(found.source().call(), found.source().cause()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return byCall.values().stream()
        .sorted(
            Comparator.comparingDouble(
                same -> -same.stream().mapToDouble(found -> found.source().share()).sum()))
        .limit(results.cells().size() > 1 ? MOST_LEADING_SOURCES : 0)
        .map(
            same -> {
              Map<String, Object> view = new HashMap<>(CellView.source(same.get(0).source(), true));
              long others = same.stream().map(found -> found.cell().id()).distinct().count() - 1;
              view.put(
                  "where",
                  same.get(0).cell().id()
                      + (others == 0 ? "" : " and " + Numbers.counted(others, "more cell")));
              view.put("example", SourceWords.details(same.get(0).source()).get(0));
              return view;
            })
        .toList();
  }
}
