package reprise.report;

import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import reprise.comparison.KernelResult;
import reprise.graph.Execution;
import reprise.profile.Profile;
import reprise.profile.Spread;
import reprise.results.CellResult;
import reprise.results.Failure;
import reprise.results.Measurements;
import reprise.results.Results;
import reprise.storage.Json;

/** The plot stage: writes {@code results.json}, the figures and the page. */
public final class Report {
  public static final String PAGE = "report.html";
  public static final String FIGURES = "figures";
  public static final String TEMPLATE = "report.html.mustache";

  private Report() {}

  /** Fills {@code folder}, which must exist. */
  public static void write(Results results, String template, Path folder) throws IOException {
    Path figures = Files.createDirectory(folder.resolve(FIGURES));
    List<Map<String, Object>> cells = new ArrayList<>();
    for (CellResult cell : results.cells()) {
      List<Map<String, Object>> kernels = new ArrayList<>();
      for (KernelResult kernel : cell.kernels()) {
        if (!kernel.slices().isEmpty()) {
          String svg = ViolinPlot.draw(cell.id(), kernel);
          Files.writeString(figures.resolve(cell.id() + "." + kernel.id() + ".svg"), svg);
          kernels.add(view(kernel, svg));
        }
      }
      cells.add(view(cell, kernels));
    }
    Map<String, Object> page =
        Map.of(
            "name",
            results.name(),
            "answer",
            Findings.overall(results),
            "hasManyCells",
            cells.size() > 1,
            "cells",
            cells);
    Files.writeString(folder.resolve(PAGE), Mustache.compiler().compile(template).execute(page));
    Files.writeString(folder.resolve(Results.FILE), Json.text(results));
  }

  private static Map<String, Object> view(CellResult cell, List<Map<String, Object>> kernels) {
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
    return Map.of(
        "id",
        cell.id(),
        "parameters",
        cell.parameters().entrySet().stream()
            .map(axis -> Map.of("name", axis.getKey(), "value", axis.getValue()))
            .toList(),
        "verdict",
        Findings.word(cell.verdict()),
        "grounds",
        Findings.grounds(cell),
        "details",
        Stream.concat(Findings.details(cell).stream(), Findings.metrics(cell).stream()).toList(),
        "profile",
        cell.profile() == null
            ? List.of()
            : List.of(
                Map.of(
                    "functions", cell.profile().functions().stream().map(Report::view).toList())),
        "notes",
        notes,
        "failures",
        cell.failures().stream().map(Report::view).toList(),
        "kernels",
        kernels);
  }

  private static Map<String, Object> view(Failure failure) {
    return Map.of(
        "run",
        failure.run(),
        "cause",
        failure.cause(),
        "positions",
        failure.positions(),
        "log",
        failure.log(),
        "hasTail",
        !failure.logTail().isEmpty(),
        "tail",
        failure.logTail());
  }

  private static Map<String, Object> view(KernelResult kernel, String svg) {
    return Map.of(
        "id",
        kernel.id(),
        "svg",
        svg,
        "axis",
        kernel.hasLevels() ? "Level" : "Slice",
        "slices",
        kernel.slices().stream().map(Report::view).toList());
  }

  private static Map<String, Object> view(KernelResult.SliceSummary slice) {
    Double level = slice.nondeterminism();
    return Map.of(
        "label",
        level == null ? String.valueOf(slice.index()) : Numbers.level(level),
        "quartiles",
        Stream.of(slice.min(), slice.q1(), slice.median(), slice.q3(), slice.max())
            .map(value -> Numbers.rounded(value, 2))
            .toList());
  }

  private static Map<String, Object> view(Profile.FunctionUse use) {
    return Map.of(
        "function",
        use.function(),
        "values",
        Stream.of(
                use.calls().mean(),
                use.bytes().mean(),
                use.seconds().min(),
                use.seconds().mean(),
                use.seconds().max())
            .map(value -> value < 1000 ? Numbers.significant(value, 3) : Numbers.rounded(value, 0))
            .toList());
  }

  private static String seconds(Spread values) {
    return Numbers.significant(values.mean(), 2) + " s";
  }
}
