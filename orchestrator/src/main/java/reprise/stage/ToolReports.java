package reprise.stage;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import reprise.campaign.Tool;
import reprise.directory.LogTail;
import reprise.files.Folders;
import reprise.files.TextFiles;

/** Turns what profilers wrote for a run into metrics, and explains what they could not measure. */
final class ToolReports {
  private static final Set<String> CALIPER_LABELS = Set.of("mpi.rank", "Node order");

  private final Path folder;
  private final Consumer<String> notes;
  private final Map<String, BigDecimal> sums = new TreeMap<>();

  private ToolReports(Path folder, Consumer<String> notes) {
    this.folder = folder;
    this.notes = notes;
  }

  /** Each value is a sum over the ranks. */
  static Map<String, String> read(List<Tool> tools, Path run, Consumer<String> notes)
      throws IOException {
    var reports = new ToolReports(run.resolve("tools"), notes);
    for (Tool tool : tools) {
      switch (tool.kind()) {
        case CALIPER -> reports.readCaliper(run.resolve("stderr.log"));
        case PERF -> reports.readPerf();
        case LIKWID -> reports.checkLikwid();
        case WRAPPER -> {}
      }
    }
    Map<String, String> metrics = new LinkedHashMap<>();
    reports.sums.forEach((name, sum) -> metrics.put(name, sum.toPlainString()));
    return metrics;
  }

  private void readCaliper(Path stderr) throws IOException {
    if (LogTail.of(stderr, 100).toLowerCase(Locale.ROOT).contains("stack mismatch")) {
      notes.accept(
          "Caliper reported a region stack mismatch: the program ended a region that was not the"
              + " last one begun, so Caliper's times cannot be trusted.");
    }
    List<Path> files = filesOf(Tool.CALIPER_FILE);
    if (files.isEmpty()) {
      notes.accept(
          "Caliper wrote no report. The program must be linked with Caliper, or name it in"
              + " LD_PRELOAD under 'env'.");
      return;
    }
    String report = TextFiles.read(files.get(0)).strip();
    int before = sums.size();
    if (report.startsWith("[")) {
      try {
        new ObjectMapper().readTree(report).forEach(this::addCaliperRow);
      } catch (JsonProcessingException e) {
        notes.accept("Caliper's report is not valid JSON: " + e.getOriginalMessage());
        return;
      }
    }
    if (report.startsWith("[") ? sums.size() == before : report.lines().count() < 2) {
      notes.accept(
          "Caliper's report is empty: the program has no annotations, and the configuration lacks"
              + " profile.mpi.");
    }
  }

  private void addCaliperRow(JsonNode row) {
    String region = row.path("path").asText("(outside)");
    row.properties().stream()
        .filter(field -> field.getValue().isNumber() && !CALIPER_LABELS.contains(field.getKey()))
        .forEach(
            field ->
                sums.merge(
                    "caliper:" + region + ":" + field.getKey(),
                    field.getValue().decimalValue(),
                    BigDecimal::add));
  }

  /** The fields are value, unit and event (man perf-stat, CSV FORMAT). Values follow the locale. */
  private void readPerf() throws IOException {
    for (Path file : filesOf("perf-")) {
      for (String[] fields :
          TextFiles.read(file)
              .lines()
              .map(line -> line.split(";", -1))
              .filter(fields -> fields.length > 2 && !fields[2].isEmpty())
              .toList()) {
        if (fields[0].matches("[0-9]+([.,][0-9]+)?")) {
          sums.merge(
              "perf:" + fields[2], new BigDecimal(fields[0].replace(',', '.')), BigDecimal::add);
        } else {
          notes.accept(
              "perf could not count " + fields[2] + " on this machine: " + fields[0] + ".");
        }
      }
    }
  }

  private void checkLikwid() throws IOException {
    if (filesOf("likwid-").isEmpty()) {
      notes.accept(
          "LIKWID wrote no CSV file. In marker mode, the program must be built with"
              + " -DLIKWID_PERFMON and mark its regions.");
    }
  }

  private List<Path> filesOf(String prefix) throws IOException {
    return Folders.names(folder).stream()
        .filter(name -> name.startsWith(prefix))
        .map(folder::resolve)
        .toList();
  }
}
