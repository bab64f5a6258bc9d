package reprise.stage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import reprise.job.Tools;
import reprise.manifest.Launch;
import reprise.report.Report;
import reprise.results.Results;
import reprise.storage.Json;
import reprise.store.CellInventory;
import reprise.store.Inventory;
import reprise.store.LaunchFolder;
import reprise.store.ResultsDirectory;
import reprise.store.RunRecord;
import reprise.store.ShownReport;

/** Where results came from: {@code provenance.json}. */
record Provenance(
    int format,
    String reprise,
    String java,
    List<String> settings,
    List<Submission> launches,
    List<Cell> cells) {
  private static final int FORMAT = 1;

  record Submission(int number, String time, String host, String scheduler, List<String> jobIds) {}

  /** {@code seeds} is by run. Runs that were only analysed here have just a {@code source}. */
  record Cell(
      String id,
      String source,
      Map<String, String> ingredients,
      List<String> hosts,
      List<String> cpus,
      List<String> launchers,
      Map<Integer, Long> seeds) {}

  static Provenance of(Inventory inventory, int upToLaunch) throws IOException {
    List<Submission> launches = new ArrayList<>();
    for (LaunchFolder folder : inventory.directory().launches()) {
      if (folder.number() <= upToLaunch) {
        Launch launch = folder.launch();
        List<String> ids = new ArrayList<>();
        for (Launch.Job job : launch.jobs()) {
          folder.id(job).ifPresent(ids::add);
        }
        launches.add(
            new Submission(
                launch.number(),
                launch.time(),
                launch.submitter().host(),
                launch.scheduler(),
                ids));
      }
    }
    return of(
        inventory.intent().settings(),
        launches,
        inventory.cells().stream().map(Provenance::of).toList());
  }

  private static Cell of(CellInventory cell) {
    Map<Integer, Long> seeds = new TreeMap<>();
    cell.runs().forEach(run -> seeds.put(run.number(), run.record().seed()));
    return new Cell(
        cell.cell().id(),
        ResultsDirectory.CELLS + "/" + cell.cell().fingerprint(),
        cell.cell().ingredients(),
        AttemptReview.distinct(cell, RunRecord::host),
        AttemptReview.distinct(cell, RunRecord::cpu),
        AttemptReview.distinct(cell, RunRecord::launcher),
        seeds);
  }

  static Provenance ofSources(Map<String, Path> sourceOfCell) {
    return of(
        List.of(),
        List.of(),
        sourceOfCell.entrySet().stream()
            .map(
                cell ->
                    new Cell(
                        cell.getKey(),
                        cell.getValue().toString(),
                        Map.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        Map.of()))
            .toList());
  }

  private static Provenance of(List<String> settings, List<Submission> launches, List<Cell> cells) {
    return new Provenance(
        FORMAT, Tools.version(), Runtime.version().toString(), settings, launches, cells);
  }

  void writeBeside(Results results, String template, Path folder) throws IOException {
    Report.write(results, template, folder);
    Files.writeString(folder.resolve(ShownReport.PROVENANCE), Json.text(this));
  }
}
