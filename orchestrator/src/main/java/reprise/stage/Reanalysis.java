package reprise.stage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reprise.campaign.CellIds;
import reprise.comparison.Analysis;
import reprise.comparison.CellComparer;
import reprise.comparison.ComparedRun;
import reprise.comparison.Comparison;
import reprise.comparison.ComparisonSettings;
import reprise.comparison.KdtsComparer;
import reprise.comparison.SliceShelf;
import reprise.graph.GraphFile;
import reprise.graph.RunGraph;
import reprise.manifest.Intent;
import reprise.pickle.Kdts;
import reprise.report.Report;
import reprise.results.CellResult;
import reprise.results.Measurements;
import reprise.results.Published;
import reprise.results.Results;
import reprise.source.CodeFinder;
import reprise.storage.BadInputException;
import reprise.storage.Bundled;
import reprise.storage.Fingerprint;
import reprise.storage.Folders;
import reprise.storage.Json;
import reprise.storage.Parallel;
import reprise.storage.Publication;
import reprise.store.CellInventory;
import reprise.store.Inventory;
import reprise.store.ResultsDirectory;
import reprise.store.ShownReport;

/** {@code reprise analyze}: compares runs that already exist, and writes nothing where they are. */
public final class Reanalysis {
  /** {@code comparer} fills a folder with the comparison and the table of runs. */
  private record Cell(
      CellResult.Subject subject,
      CellResult.Attempts attempts,
      Path origin,
      Publication.Author comparer) {}

  private static final Logger LOG = LoggerFactory.getLogger(Reanalysis.class);

  private final Analysis analysis;

  public Reanalysis(Analysis analysis) {
    this.analysis = analysis;
  }

  public ResultsDirectory analyse(Path source, Path output) throws IOException {
    ResultsDirectory intended =
        ResultsDirectory.intendedFor(ResultsDirectory.Kind.ANALYSIS, output);
    String name =
        String.valueOf(source.toAbsolutePath().normalize().getFileName())
            .replaceFirst("\\.(pkl|pickle)$", "");
    List<Cell> cells =
        ResultsDirectory.isAt(source)
            ? cellsOf(ResultsDirectory.openLaunched(source))
            : List.of(
                Files.isRegularFile(source) ? ofDistances(source, name) : ofFolder(source, name));

    ResultsDirectory directory = intended.create();
    Path report =
        directory.resolve(ResultsDirectory.REPORTS).resolve(Fingerprint.of(UUID.randomUUID()));
    Publication.folder(
        report,
        draft -> {
          List<CellResult> results = new ArrayList<>();
          Map<String, Path> origins = new LinkedHashMap<>();
          Map<String, Path> folders = new HashMap<>();
          for (Cell cell : cells) {
            String own = "cells/" + cell.subject().id();
            Path data = Files.createDirectories(draft.resolve(own));
            cell.comparer().write(data);
            results.add(
                CellResult.of(
                    cell.subject(),
                    cell.attempts(),
                    Comparison.read(data),
                    Measurements.read(data),
                    directory.root().relativize(report.resolve(own)).toString()));
            origins.put(cell.subject().id(), cell.origin().toAbsolutePath());
            folders.put(cell.subject().id(), data);
          }
          LOG.debug("plot");
          Provenance.ofSources(origins)
              .writeBeside(
                  Results.of(name, results),
                  folders,
                  Bundled.text("templates/" + Report.TEMPLATE),
                  draft);
        });
    new ShownReport(directory).install(report);
    return directory;
  }

  private Cell ofDistances(Path file, String name) throws IOException {
    if (!file.toString().matches("(?is).*\\.(pkl|pickle)")) {
      throw new BadInputException(
          file
              + " is a file, but not a .pkl; give a kdts.pkl or the folder that holds the run*"
              + " folders");
    }
    Kdts stored = Kdts.read(file);
    return foreign(
        file, name, stored.runs(), folder -> KdtsComparer.compare(stored, analysis, folder));
  }

  private Cell ofFolder(Path source, String name) throws IOException {
    List<RunFolders.Run> runs = RunFolders.in(source);
    var settings = ComparisonSettings.of(analysis, List.of(), !runs.get(0).file().isTrace());
    var code =
        new CodeFinder(List.of(), Files.getLastModifiedTime(runs.get(0).file().path()).toInstant());
    return foreign(source, name, runs.size(), folder -> compare(runs, settings, code, folder));
  }

  /** Of such runs nothing is known but their events. */
  private static Cell foreign(Path source, String name, int runs, Publication.Author comparer) {
    return new Cell(
        CellResult.Subject.named(CellIds.safe(name), name, runs),
        CellResult.Attempts.NONE_FAILED,
        source,
        folder -> {
          comparer.write(folder);
          Files.writeString(folder.resolve(Measurements.FILE), Json.text(Measurements.NONE));
        });
  }

  private List<Cell> cellsOf(ResultsDirectory campaign) throws IOException {
    Intent intent = campaign.latestLaunch().orElseThrow().intent();
    Map<Integer, String> schedulers = AttemptReview.schedulers(campaign);
    List<Cell> cells = new ArrayList<>();
    for (CellInventory cell : Inventory.read(campaign, intent).cells()) {
      CellResult.Subject asked = cell.cell().subject();
      // Published numbers are of the campaign's own kernel and slices.
      var subject =
          new CellResult.Subject(
              asked.id(),
              asked.experiment(),
              asked.parameters(),
              asked.plannedRuns(),
              asked.expect(),
              asked.allow(),
              Published.NOTHING);
      cells.add(
          new Cell(
              subject,
              AttemptReview.of(cell, schedulers),
              cell.progress().folder().path(),
              folder -> {
                List<ComparedRun> runs = List.of();
                if (cell.cell().recipe().tracer() == null) {
                  CellComparer.skip(cell.runs().size(), folder);
                } else {
                  runs =
                      compare(
                          RunFolders.of(cell),
                          ComparisonSettings.of(analysis, cell.cell().levels(), false),
                          RunFolders.codeOf(cell, campaign, intent),
                          folder);
                }
                Measurer.write(cell, runs, folder);
              }));
    }
    return cells;
  }

  private static List<ComparedRun> compare(
      List<RunFolders.Run> found, ComparisonSettings settings, CodeFinder code, Path folder)
      throws IOException {
    LOG.debug("graph {} runs", found.size());
    Path graphs = Files.createDirectory(folder.resolve("graphs"));
    List<ComparedRun> runs =
        Parallel.map(
            found,
            run -> {
              RunGraph graph = run.file().read();
              Path file = graphs.resolve(run.number() + ".bin");
              GraphFile.publish(file, graph);
              return new ComparedRun(run.number(), graph.execution(), file, run.file());
            });
    LOG.debug("kernel {} runs", runs.size());
    CellComparer.compare(runs, settings, code, new SliceShelf(graphs), folder);
    Folders.delete(graphs);
    return runs;
  }
}
