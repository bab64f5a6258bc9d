package reprise.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import reprise.campaign.Observation;
import reprise.campaign.Text;
import reprise.comparison.ComparedRun;
import reprise.graph.Execution;
import reprise.results.Measurements;
import reprise.storage.Fingerprint;
import reprise.storage.Json;
import reprise.storage.Parallel;
import reprise.storage.TextFiles;
import reprise.store.CellInventory;
import reprise.store.RunRecord;
import reprise.yaml.Globs;

/** Reads what a cell's runs printed and wrote. */
final class Measurer {
  private static final double MICROS = 1e6;
  private static final double NANOS = 1e9;

  private final Observation observation;
  private final Map<String, Pattern> patterns = new LinkedHashMap<>();
  private final Set<String> notes = Collections.synchronizedSet(new TreeSet<>());

  private Measurer(Observation observation) {
    this.observation = observation;
    observation.metrics().forEach((name, pattern) -> patterns.put(name, Pattern.compile(pattern)));
  }

  /** Writes the table of runs into {@code folder}. {@code compared} is empty without traces. */
  static void write(CellInventory cell, List<ComparedRun> compared, Path folder)
      throws IOException {
    var measurer = new Measurer(cell.cell().recipe().observation());
    Map<Integer, Execution> executions = new HashMap<>();
    Map<Long, Integer> numberOfEvents = new HashMap<>();
    for (ComparedRun run : compared) {
      executions.put(run.number(), run.execution());
      numberOfEvents.putIfAbsent(run.execution().events(), numberOfEvents.size() + 1);
    }
    List<Measurements.Run> runs =
        Parallel.map(
            cell.runs(),
            run -> {
              Execution execution = executions.get(run.number());
              Path own = cell.progress().folder().run(run.number());
              RunRecord record = run.record();
              return new Measurements.Run(
                  run.number(),
                  record.seed(),
                  record.host(),
                  (double) record.elapsedMicros() / MICROS,
                  execution == null ? null : phases(record, execution),
                  execution == null ? null : numberOfEvents.get(execution.events()),
                  measurer.outputs(own),
                  measurer.metrics(own));
            });
    measurer.noteUnmatchedMetrics(runs);
    List<Text> neverMade = measurer.outputsNeverMade(runs);
    neverMade.forEach(output -> measurer.notes.add("No run made the output " + output + "."));
    Files.writeString(
        folder.resolve(Measurements.FILE),
        Json.text(
            new Measurements(
                Measurements.FORMAT, runs, !neverMade.isEmpty(), List.copyOf(measurer.notes))));
  }

  /**
   * Rank 0 may be on another node, whose clock is a little off, so the parts are kept within the
   * whole.
   */
  private static Measurements.Phases phases(RunRecord record, Execution execution) {
    double total = (double) record.elapsedMicros() / MICROS;
    double mpi = Math.min(total, (double) execution.mpiNanos() / NANOS);
    double launch =
        Math.max(
            0,
            Math.min(
                total - mpi,
                (double) (execution.readyEpochNanos() - record.startedMicros() * 1000) / NANOS));
    return new Measurements.Phases(launch, mpi, total - mpi - launch);
  }

  private Map<String, String> metrics(Path run) throws IOException {
    Map<String, String> last = new HashMap<>();
    for (String log :
        patterns.isEmpty() ? List.<String>of() : List.of("stderr.log", "stdout.log")) {
      try (var lines =
          new BufferedReader(
              new InputStreamReader(Files.newInputStream(run.resolve(log)), UTF_8))) {
        lines
            .lines()
            .forEach(
                line ->
                    patterns.forEach(
                        (name, pattern) ->
                            pattern
                                .matcher(line)
                                .results()
                                .map(match -> match.group(1))
                                .filter(Objects::nonNull)
                                .forEach(value -> last.put(name, value))));
      }
    }
    Map<String, String> metrics = new LinkedHashMap<>();
    patterns.keySet().stream()
        .filter(last::containsKey)
        .forEach(name -> metrics.put(name, last.get(name)));
    metrics.putAll(ToolReports.read(observation.tools(), run, notes::add));
    return metrics;
  }

  private Map<String, String> outputs(Path run) throws IOException {
    Map<String, String> digests = new TreeMap<>();
    Path taken = run.resolve("outputs.sha256");
    if (Files.exists(taken)) {
      Pattern.compile("(\\p{XDigit}{64}) [ *]([^\0]+)")
          .matcher(TextFiles.read(taken))
          .results()
          .forEach(line -> digests.put(line.group(2), line.group(1)));
    } else if (!observation.outputs().isEmpty()) {
      Path work = run.resolve("work");
      try (Stream<Path> files = Files.walk(work)) {
        for (Path file :
            files
                .filter(Files::isRegularFile)
                .filter(
                    file ->
                        observation.outputs().stream()
                            .anyMatch(output -> covers(output, work.relativize(file))))
                .toList()) {
          digests.put(work.relativize(file).toString(), Fingerprint.sha256(file));
        }
      }
    }
    return digests;
  }

  /** An output that names a folder means all files in it. */
  private static boolean covers(Text output, Path file) {
    String entry = output.resolve(Map.of());
    PathMatcher glob = Globs.compile(entry);
    return file.startsWith(entry)
        || IntStream.rangeClosed(1, file.getNameCount())
            .anyMatch(depth -> glob.matches(file.subpath(0, depth)));
  }

  private void noteUnmatchedMetrics(List<Measurements.Run> runs) {
    patterns.keySet().stream()
        .filter(name -> runs.stream().noneMatch(run -> run.metrics().containsKey(name)))
        .forEach(name -> notes.add("No run printed a line that matches the metric " + name + "."));
  }

  private List<Text> outputsNeverMade(List<Measurements.Run> runs) {
    List<Path> made =
        runs.stream()
            .flatMap(run -> run.outputs().keySet().stream())
            .distinct()
            .map(Path::of)
            .toList();
    return observation.outputs().stream()
        .filter(output -> made.stream().noneMatch(file -> covers(output, file)))
        .toList();
  }
}
