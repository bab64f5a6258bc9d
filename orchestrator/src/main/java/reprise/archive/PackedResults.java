package reprise.archive;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import reprise.across.Sample;
import reprise.baseline.ResultSet;
import reprise.campaign.Observation;
import reprise.directory.RunOutputs;
import reprise.files.BadInputException;
import reprise.files.Json;
import reprise.output.RunOutput;
import reprise.results.CellResult;
import reprise.results.Diagnosis;
import reprise.results.Measurements;
import reprise.results.Results;
import reprise.secret.Secrets;
import reprise.stamp.Circumstances;

/** The results that an archive holds: what the campaign names in full, and digests of all. */
final class PackedResults implements ResultSet {
  static final String FOLDER = "outputs";
  static final String FILE = FOLDER + "/outputs.json";
  static final int FORMAT = 1;

  /** What {@link #FILE} holds. docs/formats.md explains the fields. */
  record Index(int format, Map<String, PackedCell> cells) {}

  record PackedCell(
      Observation criteria,
      boolean isSeeded,
      Diagnosis.Variation variation,
      List<PackedRun> runs) {}

  record PackedRun(
      int number, Map<String, String> digests, Set<String> packed, Map<String, String> metrics) {}

  private record UnpackedRun(PackedRun run, Path folder) implements Sample.Run {
    @Override
    public int number() {
      return run.number();
    }

    @Override
    public RunOutput output() throws IOException {
      return Files.isDirectory(folder)
          ? RunOutputs.of(folder)
          : RunOutput.of(folder, false, Circumstances.UNKNOWN, List.of());
    }

    @Override
    public boolean hasContentOf(String name) {
      return run.packed().contains(name);
    }

    @Override
    public Set<String> names() {
      return run.digests().keySet();
    }

    @Override
    public String digestOf(String name) {
      return run.digests().getOrDefault(name, "");
    }
  }

  private final Path results;
  private final Map<String, PackedCell> cells;

  /** Takes an archive's unpacked {@code results}. */
  PackedResults(Path results, Results report) throws IOException {
    this.results = results;
    Path file = results.resolve(FILE);
    cells =
        Files.exists(file)
            ? Json.read(file, Index.class, FORMAT).cells()
            : ofFirstFormat(results, report);
  }

  /**
   * Its table of runs has the digests of named outputs. A log's shows how ranks' lines were mixed.
   */
  private static Map<String, PackedCell> ofFirstFormat(Path results, Results report)
      throws IOException {
    Map<String, PackedCell> cells = new HashMap<>();
    for (CellResult cell : report.cells()) {
      Path data = results.resolve(requireNonNullElse(cell.data(), "")).normalize();
      if (!data.startsWith(results) || !Files.exists(data.resolve(Measurements.FILE))) {
        continue;
      }
      List<PackedRun> runs = new ArrayList<>();
      for (Measurements.Run run : Measurements.read(data).runs()) {
        Map<String, String> digests = new TreeMap<>(run.outputs());
        digests.replaceAll((name, digest) -> name.matches("std(out|err)") ? "" : digest);
        runs.add(new PackedRun(run.run(), digests, Set.of(), run.metrics()));
      }
      if (!runs.isEmpty() && !runs.get(0).digests().isEmpty()) {
        Observation criteria = Observation.ofOutputs(runs.get(0).digests().keySet());
        cells.put(cell.id(), new PackedCell(criteria, false, Diagnosis.Variation.NONE, runs));
      }
    }
    return cells;
  }

  static String placeOf(String cell, int run) {
    return FOLDER + "/" + cell + "/run-" + run;
  }

  @Override
  public Optional<Cell> cell(String id) {
    PackedCell cell = cells.get(id);
    if (cell == null) {
      return Optional.empty();
    }
    if (id.contains("/") || id.startsWith(".")) {
      throw new BadInputException("the archive is refused: a cell's name leaves its folder");
    }
    List<UnpackedRun> runs =
        cell.runs().stream()
            .map(run -> new UnpackedRun(run, results.resolve(placeOf(id, run.number()))))
            .toList();
    Map<Path, Map<String, String>> metrics = new HashMap<>();
    runs.forEach(run -> metrics.put(run.folder(), run.run().metrics()));
    return Optional.of(
        new Cell(
            new Sample(List.copyOf(runs), cell.isSeeded(), cell.variation(), Map.of()),
            // Comparing runs no command of a stranger's.
            cell.criteria().withoutCommands(),
            metrics));
  }

  @Override
  public UnaryOperator<String> hider() {
    return Secrets.noneKnown()::hideInOutput;
  }
}
