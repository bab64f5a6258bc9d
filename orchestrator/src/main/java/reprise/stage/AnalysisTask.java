package reprise.stage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import reprise.comparison.CellComparer;
import reprise.comparison.ComparedRun;
import reprise.comparison.Comparison;
import reprise.manifest.Intent;
import reprise.manifest.Launch;
import reprise.manifest.PlannedCell;
import reprise.report.Numbers;
import reprise.results.CellResult;
import reprise.results.Measurements;
import reprise.results.Results;
import reprise.storage.BadInputException;
import reprise.storage.DamagedFileException;
import reprise.storage.FileErrors;
import reprise.storage.Folders;
import reprise.storage.Publication;
import reprise.store.CellInventory;
import reprise.store.Inventory;
import reprise.store.JobEnd;
import reprise.store.LaunchFolder;
import reprise.store.ResultsDirectory;
import reprise.store.ShownReport;

/** The analysis job: the graph, kernel and plot stages on whatever runs of its launch exist. */
public final class AnalysisTask {
  private final ResultsDirectory directory;
  private final LaunchFolder launch;
  private final Intent intent;
  private final int part;
  private final int parts;
  private final Consumer<String> log;
  private final List<String> messages = Collections.synchronizedList(new ArrayList<>());
  private JobEnd.Reason reason = JobEnd.Reason.DONE;

  private AnalysisTask(
      ResultsDirectory directory, LaunchFolder launch, int part, Consumer<String> log)
      throws IOException {
    this.part = part;
    parts = (int) launch.launch().jobs().stream().filter(Launch.Job::sharesKernels).count();
    this.directory = directory;
    this.launch = launch;
    this.intent = launch.intent();
    this.log = log;
  }

  /**
   * Returns whether all went well. A part from 1 only measures its share of the slices, and 0 does
   * all that is left.
   */
  public static boolean run(
      ResultsDirectory directory, int launchNumber, int part, Consumer<String> log)
      throws IOException {
    var task = new AnalysisTask(directory, directory.launch(launchNumber), part, log);
    try {
      task.analyse();
    } catch (IOException | BadInputException e) {
      task.complain(JobEnd.Reason.BLOCKED, "The analysis failed: " + FileErrors.describe(e));
    }
    task.launch.recordAnalysisEnd(part, new JobEnd(task.reason, String.join("\n", task.messages)));
    return task.reason == JobEnd.Reason.DONE;
  }

  private void analyse() throws IOException {
    List<CellInventory> cells = new ArrayList<>();
    for (PlannedCell cell : intent.cells()) {
      try {
        cells.add(compare(cell));
      } catch (OutOfMemoryError e) {
        complain(
            JobEnd.Reason.MEMORY,
            "The analysis of "
                + cell.id()
                + " needs more memory; raise 'memory' under 'analysis' in the site file.");
      } catch (BadInputException e) {
        complain(JobEnd.Reason.BLOCKED, cell.id() + ": " + e.getMessage());
      }
    }
    if (part > 0) {
      return;
    }
    var compared = new Inventory(directory, intent, cells);
    plot(compared);
    if (reason == JobEnd.Reason.DONE) {
      StepRunner.run(compared, log).ifPresent(failure -> complain(JobEnd.Reason.BLOCKED, failure));
    }
  }

  private CellInventory compare(PlannedCell planned) throws IOException {
    while (true) {
      CellInventory before = CellInventory.read(directory, intent, planned);
      if (before.runs().isEmpty() || before.isCompared()) {
        return before;
      }
      if (planned.recipe().tracer() == null) {
        if (part == 0) {
          publishComparison(before, List.of());
        }
        return before;
      }
      log.accept("graph " + planned.id() + ": " + Numbers.counted(before.runs().size(), "run"));
      List<ComparedRun> runs = GraphStage.complete(before, (double) part / (parts + 1), this::tell);
      // Graphs are part of a comparison's name, and a duplicate job may have added runs meanwhile.
      CellInventory cell = CellInventory.read(directory, intent, planned);
      if (cell.runs().stream()
          .map(CellInventory.Run::number)
          .toList()
          .equals(runs.stream().map(ComparedRun::number).toList())) {
        if (runs.isEmpty() || cell.isCompared() || publishUnlessDamaged(cell, runs)) {
          return cell;
        }
      }
    }
  }

  /**
   * Traces are read again for the sources, and one may have been damaged since its graph was built.
   */
  private boolean publishUnlessDamaged(CellInventory cell, List<ComparedRun> runs)
      throws IOException {
    log.accept("kernel " + cell.cell().id());
    try {
      if (part > 0) {
        cell.shelf().fill(runs, intent.comparisonOf(cell.cell()), part - 1, parts);
      } else {
        publishComparison(cell, runs);
        Folders.delete(cell.shelf().folder());
      }
      return true;
    } catch (DamagedFileException e) {
      ComparedRun damaged =
          runs.stream()
              .filter(run -> e.isAbout(run.origin().path()))
              .findAny()
              .orElseThrow(() -> e);
      Files.deleteIfExists(damaged.graphFile());
      return false;
    }
  }

  private void publishComparison(CellInventory cell, List<ComparedRun> runs) throws IOException {
    if (Files.exists(cell.comparison()) && !cell.isCompared()) {
      tell(cell.comparison() + " is damaged. The runs are compared again.");
      Folders.delete(cell.comparison());
    }
    Publication.folder(
        cell.comparison(),
        draft -> {
          if (runs.isEmpty()) {
            CellComparer.skip(cell.runs().size(), draft);
          } else {
            CellComparer.compare(
                runs,
                intent.comparisonOf(cell.cell()),
                RunFolders.codeOf(cell, directory, intent),
                cell.shelf(),
                draft);
          }
          Measurer.write(cell, runs, draft);
        });
  }

  private void plot(Inventory compared) throws IOException {
    log.accept("plot");
    Map<String, CellInventory> byId = new HashMap<>();
    compared.cells().forEach(cell -> byId.put(cell.cell().id(), cell));
    Map<Integer, String> schedulers = AttemptReview.schedulers(directory);
    List<CellResult> results = new ArrayList<>();
    for (PlannedCell planned : intent.cells()) {
      CellInventory cell = byId.get(planned.id());
      results.add(
          cell == null ? CellResult.unanalysed(planned.subject()) : resultOf(cell, schedulers));
    }
    Path report = compared.report();
    Provenance provenance = Provenance.of(compared, launch.number());
    Publication.folder(
        report,
        draft ->
            provenance.writeBeside(
                new Results(
                    Results.FORMAT, intent.name(), intent.citation(), intent.trial(), results),
                compared.cells().stream()
                    .filter(cell -> !cell.runs().isEmpty())
                    .collect(Collectors.toMap(cell -> cell.cell().id(), CellInventory::comparison)),
                intent.site().templates().reportOrBundled(),
                draft));
    directory.link(launch.reportLink(), report);
    new ShownReport(directory).installNewest();
  }

  private CellResult resultOf(CellInventory cell, Map<Integer, String> schedulers)
      throws IOException {
    CellResult.Attempts attempts = AttemptReview.of(cell, schedulers);
    if (cell.runs().isEmpty()) {
      return CellResult.of(
          cell.cell().subject(), attempts, Comparison.OF_NO_RUNS, Measurements.NONE, null);
    }
    return CellResult.of(
        cell.cell().subject(),
        attempts,
        Comparison.read(cell.comparison()),
        Measurements.read(cell.comparison()),
        directory.root().relativize(cell.comparison()).toString());
  }

  private void complain(JobEnd.Reason why, String message) {
    reason = why;
    tell(message);
  }

  private void tell(String message) {
    messages.add(message);
    log.accept(message);
  }
}
