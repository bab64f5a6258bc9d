package reprise.stage;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import reprise.campaign.CellIds;
import reprise.comparison.CellComparer;
import reprise.comparison.ComparedRun;
import reprise.comparison.Comparison;
import reprise.comparison.ComparisonSettings;
import reprise.graph.GraphFile;
import reprise.graph.RunGraph;
import reprise.kernel.Kernel;
import reprise.manifest.Intent;
import reprise.report.Report;
import reprise.results.CellResult;
import reprise.results.Measurements;
import reprise.results.Results;
import reprise.slice.Slicing;
import reprise.storage.Bundled;
import reprise.storage.Fingerprint;
import reprise.storage.Folders;
import reprise.storage.Json;
import reprise.storage.Parallel;
import reprise.storage.Publication;
import reprise.store.CellFolder;
import reprise.store.CellInventory;
import reprise.store.Inventory;
import reprise.store.ResultsDirectory;
import reprise.store.ShownReport;

/** {@code reprise analyze}: compares runs that already exist, and writes nothing where they are. */
public final class Reanalysis {
  private record Cell(
      CellResult.Subject subject,
      CellResult.Attempts attempts,
      Path folder,
      List<RunFolders.Source> runs,
      Slicing usualSlicing,
      List<Double> levels,
      @Nullable CellInventory inventory) {}

  private final List<Kernel> kernels;
  private final @Nullable Slicing slicing;

  public Reanalysis(List<Kernel> kernels, @Nullable Slicing slicing) {
    this.kernels =
        kernels.isEmpty() ? List.of(Kernel.DEFAULT) : kernels.stream().distinct().toList();
    this.slicing = slicing;
  }

  public ResultsDirectory analyse(Path source, Path output) throws IOException {
    ResultsDirectory intended =
        ResultsDirectory.intendedFor(ResultsDirectory.Kind.ANALYSIS, output);
    String name = String.valueOf(source.toAbsolutePath().normalize().getFileName());
    List<Cell> cells =
        ResultsDirectory.isAt(source)
            ? cellsOf(ResultsDirectory.openLaunched(source))
            : List.of(cellOf(source, name));
    ResultsDirectory directory = intended.create();

    Path report =
        directory.resolve(ResultsDirectory.REPORTS).resolve(Fingerprint.of(UUID.randomUUID()));
    Publication.folder(
        report,
        draft -> {
          List<CellResult> results = new ArrayList<>();
          Map<String, Path> sources = new LinkedHashMap<>();
          for (Cell cell : cells) {
            String own = "cells/" + cell.subject().id();
            Path data = Files.createDirectories(draft.resolve(own));
            compare(cell, data);
            results.add(
                CellResult.of(
                    cell.subject(),
                    cell.attempts(),
                    Comparison.read(data),
                    Measurements.read(data),
                    directory.root().relativize(report.resolve(own)).toString()));
            sources.put(cell.subject().id(), cell.folder().toAbsolutePath());
          }
          Provenance.ofSources(sources)
              .writeBeside(
                  new Results(Results.FORMAT, name, results),
                  Bundled.text("templates/" + Report.TEMPLATE),
                  draft);
        });
    new ShownReport(directory).install(report);
    return directory;
  }

  private static Cell cellOf(Path folder, String name) throws IOException {
    List<RunFolders.Source> runs = RunFolders.in(folder);
    var subject = new CellResult.Subject(CellIds.safe(name), name, Map.of(), runs.size(), null);
    return new Cell(
        subject,
        CellResult.Attempts.NONE_FAILED,
        folder,
        runs,
        RunFolders.areGraphMl(runs) ? Slicing.BARRIERS : Slicing.AUTO,
        List.of(),
        null);
  }

  private static List<Cell> cellsOf(ResultsDirectory campaign) throws IOException {
    Intent intent = campaign.latestLaunch().orElseThrow().intent();
    Map<Integer, String> schedulers = AttemptReview.schedulers(campaign);
    List<Cell> cells = new ArrayList<>();
    for (CellInventory cell : Inventory.read(campaign, intent).cells()) {
      CellFolder folder = cell.progress().folder();
      List<RunFolders.Source> runs =
          cell.runs().stream()
              .filter(run -> cell.cell().recipe().tracer() != null)
              .map(
                  run ->
                      new RunFolders.Source(
                          run.number(), folder.run(run.number()).resolve(CellFolder.TRACE)))
              .toList();
      cells.add(
          new Cell(
              cell.cell().subject(),
              AttemptReview.of(cell, schedulers),
              folder.path(),
              runs,
              intent.comparisonOf(cell.cell()).slicing(),
              cell.cell().levels(),
              cell));
    }
    return cells;
  }

  private void compare(Cell cell, Path folder) throws IOException {
    Path graphs = Files.createDirectory(folder.resolve("graphs"));
    List<ComparedRun> runs =
        Parallel.map(
            cell.runs(),
            source -> {
              RunGraph graph = source.read();
              Path file = graphs.resolve(source.number() + ".bin");
              GraphFile.publish(file, graph);
              return new ComparedRun(source.number(), graph.execution(), file);
            });
    Slicing chosen = requireNonNullElse(slicing, cell.usualSlicing());
    CellInventory inventory = cell.inventory();
    if (inventory != null && inventory.cell().recipe().tracer() == null) {
      CellComparer.skip(inventory.runs().size(), folder);
    } else {
      CellComparer.compare(
          runs,
          new ComparisonSettings(
              kernels, chosen, chosen == cell.usualSlicing() ? cell.levels() : List.of()),
          folder);
    }
    if (inventory == null) {
      Files.writeString(folder.resolve(Measurements.FILE), Json.text(Measurements.NONE));
    } else {
      Measurer.write(inventory, runs, folder);
    }
    Folders.delete(graphs);
  }
}
