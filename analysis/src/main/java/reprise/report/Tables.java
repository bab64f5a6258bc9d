package reprise.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.comparison.DistanceFile;
import reprise.profile.Profile;
import reprise.profile.Spread;
import reprise.results.CellResult;
import reprise.results.Measurements;
import reprise.results.Results;

/** The tables that {@code reprise export} prints, as CSV. */
public record Tables(Path directory, Results results, Writer out) {
  private static final Pattern NUMBER = Pattern.compile("[+-]?[0-9.]+([eEdD][+-]?[0-9]+)?");

  public void distances() throws IOException {
    row(List.of("cell", "kernel", "slice", "run_a", "run_b", "distance"));
    for (CellResult cell : results.cells()) {
      if (cell.data() != null) {
        // There can be billions of these rows, and ids hold nothing that needs quoting.
        DistanceFile.read(
            directory.resolve(cell.data()).resolve(DistanceFile.NAME),
            (kernel, slice, runA, runB, distance) ->
                out.write(
                    cell.id() + "," + kernel + "," + slice + "," + runA + "," + runB + ","
                        + distance + "\n"));
      }
    }
  }

  public void runs() throws IOException {
    Map<String, Measurements> byCell = new LinkedHashMap<>();
    for (CellResult cell : results.cells()) {
      byCell.put(
          cell.id(),
          cell.data() == null
              ? Measurements.NONE
              : Measurements.read(directory.resolve(cell.data())));
    }
    List<String> metrics =
        byCell.values().stream()
            .flatMap(cell -> cell.names(Measurements.Run::metrics).stream())
            .distinct()
            .toList();
    List<String> outputs =
        byCell.values().stream()
            .flatMap(cell -> cell.names(Measurements.Run::outputs).stream())
            .distinct()
            .toList();
    row(
        Stream.of(
                Measurements.COLUMNS,
                metrics,
                outputs.stream().map(name -> "sha256:" + name).toList())
            .flatMap(List::stream)
            .toList());
    for (Map.Entry<String, Measurements> cell : byCell.entrySet()) {
      for (Measurements.Run run : cell.getValue().runs()) {
        Measurements.Phases phases = run.phases();
        List<Object> fields =
            new ArrayList<>(
                List.of(
                    cell.getKey(),
                    run.run(),
                    run.seed(),
                    run.host(),
                    requireNonNullElse(run.execution(), ""),
                    run.seconds()));
        fields.addAll(
            phases == null
                ? List.of("", "", "")
                : List.of(phases.launch(), phases.mpi(), phases.shutdown()));
        metrics.forEach(name -> fields.add(run.metrics().getOrDefault(name, "")));
        outputs.forEach(name -> fields.add(run.outputs().getOrDefault(name, "")));
        row(fields);
      }
    }
  }

  public void profile() throws IOException {
    row(List.of("cell", "section", "subject", "quantity", "min", "mean", "max"));
    for (CellResult cell : results.cells()) {
      Profile profile = cell.profile();
      if (profile == null) {
        continue;
      }
      for (Profile.FunctionUse use : profile.functions()) {
        spread(cell, use.function(), "calls", use.calls());
        spread(cell, use.function(), "bytes", use.bytes());
        spread(cell, use.function(), "seconds", use.seconds());
      }
      for (Profile.SizeClass sizes : profile.messageSizes()) {
        row(
            List.of(
                cell.id(),
                "size",
                sizes.from() + ".." + sizes.to(),
                "messages",
                "",
                sizes.messages(),
                ""));
      }
      traffic(cell, "messages", profile.matrix().messages(), profile.matrix().ranksPerRow());
      traffic(cell, "bytes", profile.matrix().bytes(), profile.matrix().ranksPerRow());
    }
  }

  private void spread(CellResult cell, String function, String quantity, Spread values)
      throws IOException {
    row(
        List.of(
            cell.id(), "function", function, quantity, values.min(), values.mean(), values.max()));
  }

  private void traffic(CellResult cell, String quantity, List<List<Double>> matrix, int ranksPerRow)
      throws IOException {
    for (int from = 0; from < matrix.size(); from++) {
      for (int to = 0; to < matrix.size(); to++) {
        if (matrix.get(from).get(to) > 0) {
          row(
              List.of(
                  cell.id(),
                  "pair",
                  from * ranksPerRow + ">" + to * ranksPerRow,
                  quantity,
                  "",
                  matrix.get(from).get(to),
                  ""));
        }
      }
    }
  }

  private void row(List<?> fields) throws IOException {
    out.write(
        fields.stream()
            .map(
                field ->
                    field instanceof Double number
                        ? Numbers.rounded(number, 9)
                        : text(field.toString()))
            .collect(joining(",", "", "\n")));
  }

  /** A spreadsheet would run text that starts like a formula, unless an apostrophe comes first. */
  private static String text(String value) {
    String inert =
        value.matches("(?s)[=+@\\-\\t\\r].*") && !NUMBER.matcher(value).matches()
            ? "'" + value
            : value;
    return inert.matches("(?s).*[,\"\\n\\r].*") ? "\"" + inert.replace("\"", "\"\"") + "\"" : inert;
  }
}
