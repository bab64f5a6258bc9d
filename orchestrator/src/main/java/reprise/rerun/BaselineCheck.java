package reprise.rerun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import reprise.across.FirstOtherCall;
import reprise.across.ResultChange;
import reprise.across.Sample;
import reprise.archive.Changes;
import reprise.archive.ReportedLaunch;
import reprise.baseline.ResultSet;
import reprise.baseline.StoredRun;
import reprise.directory.CellFolder;
import reprise.directory.FailedRun;
import reprise.directory.ResultsDirectory;
import reprise.directory.RunRecord;
import reprise.graph.IndexedRun;
import reprise.graph.RunFile;
import reprise.job.Tools;
import reprise.manifest.Intent;
import reprise.manifest.PlannedCell;
import reprise.replay.ReplayPlan;
import reprise.results.CellResult;
import reprise.results.Diagnosis;
import reprise.toolchain.Toolchains;

/**
 * {@code run --against}: holds the cells of a launch against a baseline's.
 *
 * <p>A race would hide a change, or pass for one. So where either side has one, the new program
 * replays the baseline's first run. It does so twice, since what differs between two replays, such
 * as a measured time, is no change either.
 */
public final class BaselineCheck implements Changes.ResultJudge {
  private static final int REPLAYS = 2;

  /** That many runs of a side are read to learn at which calls its data varies by itself. */
  private static final int TRACES = 3;

  private final ReportedLaunch baseline;
  private final ReportedLaunch launched;
  private final ResultsDirectory directory;
  private final Intent intent;
  private final Tools tools;
  private final Toolchains toolchains;
  private final Consumer<String> notices;

  public BaselineCheck(
      ReportedLaunch baseline,
      ReportedLaunch launched,
      Intent intent,
      Tools tools,
      Toolchains toolchains,
      Consumer<String> notices)
      throws IOException {
    this.baseline = baseline;
    this.launched = launched;
    this.intent = intent;
    this.tools = tools;
    this.toolchains = toolchains;
    this.notices = notices;
    directory = ResultsDirectory.open(launched.folder());
  }

  @Override
  public ResultChange between(CellResult before, CellResult after) throws IOException {
    Optional<ResultSet.Cell> earlier = baseline.outputs().cell(before.id());
    Optional<ResultSet.Cell> later = launched.outputs().cell(after.id());
    if (earlier.isEmpty() || later.isEmpty() || earlier.get().sample().runs().isEmpty()) {
      return baseline.outputs().changeTo(before.id(), launched.outputs(), after.id());
    }
    List<String> notes = new ArrayList<>();
    boolean hasRaces = before.hasRaces() || after.hasRaces();
    List<IndexedRun> traced = List.of();
    if (hasRaces) {
      traced = tracesOf(baseline, before.id(), earlier.get().sample());
      Optional<String> obstacle = obstacleToReplay(traced, after);
      if (obstacle.isEmpty()) {
        List<Path> replays =
            replay(after.id(), earlier.get().sample().runs().get(0), traced.get(0));
        if (replays.size() == REPLAYS) {
          return inBaselinesOrder(earlier.get(), traced.get(0), later.get(), replays);
        }
      }
      notes.add(
          "The baseline's order of messages was not replayed, since "
              + obstacle.orElse("the program no longer makes the same calls")
              + ". So a race may hide a change.");
    }
    ResultChange change = compare(earlier.get(), later.get());
    if (change.differs() && !hasRaces) {
      traced = tracesOf(baseline, before.id(), earlier.get().sample());
    }
    if (change.differs() && !traced.isEmpty()) {
      List<IndexedRun> own = tracesOf(launched, after.id(), later.get().sample());
      if (!own.isEmpty()) {
        FirstOtherCall.between(traced, own).ifPresent(notes::add);
      }
    } else if (change.differs() && before.wasTraced()) {
      notes.add("With traces in the baseline, the call at which the data first differs is named.");
    }
    return change.withNotes(notes);
  }

  private ResultChange compare(ResultSet.Cell earlier, ResultSet.Cell later) throws IOException {
    return ResultSet.compare(
        earlier, later, baseline.outputs().hider(), launched.outputs().hider());
  }

  private Optional<String> obstacleToReplay(List<IndexedRun> traced, CellResult after) {
    if (traced.isEmpty() || !after.wasTraced()) {
      return Optional.of((traced.isEmpty() ? "the baseline" : "this launch") + " has no traces");
    }
    int processes = planned(after.id()).shape().processes();
    return processes > 0 && processes != traced.get(0).ranks().size()
        ? Optional.of("it had another number of ranks")
        : ReplayPlan.obstacleIn(traced.get(0));
  }

  private PlannedCell planned(String id) {
    return intent.cells().stream().filter(cell -> cell.id().equals(id)).findFirst().orElseThrow();
  }

  /** Under a seed, only the first run: any other is meant to send other data. */
  private static List<IndexedRun> tracesOf(ReportedLaunch side, String id, Sample sample)
      throws IOException {
    var cell = new CellFolder(side.folder().resolve("cells").resolve(id));
    List<IndexedRun> runs = new ArrayList<>();
    for (Sample.Run run : sample.runs().stream().limit(sample.isSeeded() ? 1 : TRACES).toList()) {
      Path trace = cell.run(run.number()).resolve(CellFolder.TRACE);
      if (!Files.isRegularFile(trace)) {
        break;
      }
      runs.add(new RunFile(trace).index());
    }
    return runs;
  }

  /** The folders of the replays that have finished in the baseline's order. */
  private List<Path> replay(String id, Sample.Run first, IndexedRun trace) throws IOException {
    notices.accept("Replaying the baseline's order of messages in " + id + ".");
    var plan = ReplayPlan.of(trace);
    List<Path> folders = new ArrayList<>();
    while (folders.size() < REPLAYS) {
      Path folder =
          new ReplayJob(directory, intent, planned(id), first.number(), plan)
              .runQuietly(tools, toolchains);
      if (RunRecord.read(folder).outcome() != RunRecord.Outcome.FINISHED
          || new FailedRun(0, folder, "").trace().isEmpty()
          || !plan.isFollowedBy(indexOf(folder))) {
        break;
      }
      folders.add(folder);
    }
    return folders;
  }

  private static IndexedRun indexOf(Path replay) throws IOException {
    return new FailedRun(0, replay, "").trace().orElseThrow().index();
  }

  /** Of all that varies between ordinary runs, only the measured times still count as varying. */
  private ResultChange inBaselinesOrder(
      ResultSet.Cell earlier, IndexedRun trace, ResultSet.Cell later, List<Path> replays)
      throws IOException {
    Sample.Run first = earlier.sample().runs().get(0);
    List<Sample.Run> replayed =
        replays.stream().<Sample.Run>map(folder -> new StoredRun(first.number(), folder)).toList();
    ResultChange change = compare(with(earlier, List.of(first)), with(later, replayed));
    List<String> notes = new ArrayList<>();
    if (change.differs()) {
      List<IndexedRun> own = new ArrayList<>();
      for (Path folder : replays) {
        own.add(indexOf(folder));
      }
      FirstOtherCall.between(List.of(trace), own).ifPresent(notes::add);
    }
    notes.add("The baseline's order of messages was replayed, so no race comes between.");
    return change.withNotes(notes);
  }

  private static ResultSet.Cell with(ResultSet.Cell cell, List<Sample.Run> runs) {
    Sample all = cell.sample();
    var times = new Diagnosis.Variation(all.variation().measured(), List.of());
    return new ResultSet.Cell(
        new Sample(runs, false, times, all.inputs()), cell.criteria(), cell.metrics());
  }
}
