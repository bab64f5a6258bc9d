package reprise.directory;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.files.DamagedFileException;
import reprise.files.Folders;
import reprise.files.TextFiles;
import reprise.graph.ModelFile;
import reprise.graph.RunFile;
import reprise.model.Backtrace;
import reprise.model.LastPositions;
import reprise.model.MpiLaunch;
import reprise.model.Position;
import reprise.model.Symbols;
import reprise.race.Deadlock;
import reprise.results.Failure;
import reprise.source.CodeFinder;
import reprise.trace.TraceReader;

/**
 * What is left of an attempt, a follow-up run or a replay that has ended badly.
 *
 * @param shownAs its folder, relative to the results directory
 */
public record FailedRun(int run, Path folder, String shownAs) {
  /** Where the run stopped. */
  private record Stop(@Nullable MpiLaunch launch, List<String> positions) {
    static final Stop UNKNOWN = new Stop(null, List.of());
  }

  /** What the logs say goes through {@code hider}. */
  public Failure describe(UnaryOperator<String> hider) throws IOException {
    // Many programs, LAMMPS among them, print their last words on standard output.
    String said = LogTail.of(folder.resolve("stderr.log"), LogTail.USUAL_LINES, hider);
    String printed = LogTail.of(folder.resolve("stdout.log"), 5, hider);
    String tail = printed.isEmpty() ? said : (said + "\n[end of stdout.log]\n" + printed).strip();
    RunRecord record = RunRecord.read(folder);
    Symbols symbols = Symbols.of(folder);
    ErrorLine error = ErrorLine.find(folder, record, hider);
    Stop stop = stop(record, symbols);
    return new Failure(
        run,
        FailureCause.of(record, LogTail.of(folder.resolve("stderr.log"), 100)),
        stop.launch(),
        stop.positions(),
        Backtrace.describe(folder, symbols),
        List.of(),
        shownAs + "/stderr.log",
        tail,
        error.text(),
        shownAs + "/" + error.log());
  }

  /** The same with the code of the lines at which it ended. */
  public Failure describe(UnaryOperator<String> hider, CodeFinder code) throws IOException {
    Failure failure = describe(hider);
    return RunRecord.read(folder).outcome() == RunRecord.Outcome.EXIT
        ? failure.with(CrashLines.in(folder, code))
        : failure;
  }

  /**
   * Its model, or else the folder of its ranks' traces. Empty if no rank got as far as {@code
   * MPI_Init}.
   */
  public Optional<RunFile> trace() {
    return Stream.of(CellFolder.TRACE, CellFolder.RANK_TRACES)
        .map(folder::resolve)
        .filter(FailedRun::holdsAnything)
        .findFirst()
        .map(RunFile::new);
  }

  private static boolean holdsAnything(Path path) {
    String[] names = path.toFile().list();
    return names == null ? Files.exists(path) : names.length > 0;
  }

  /** Where a rank left the plan and was stopped, if one was. */
  public Optional<String> departure() throws IOException {
    for (String name : Folders.names(folder)) {
      if (name.startsWith("departed-")) {
        return Optional.of(TextFiles.read(folder.resolve(name)).strip());
      }
    }
    return Optional.empty();
  }

  private Stop stop(RunRecord record, Symbols symbols) throws IOException {
    Optional<RunFile> trace = trace();
    try {
      if (trace.isEmpty()) {
        return Stop.UNKNOWN;
      }
      Path path = trace.get().path();
      List<Position> all =
          Files.isDirectory(path) ? TraceReader.readPositions(path) : ModelFile.readPositions(path);
      boolean isDeadlock = record.outcome() == RunRecord.Outcome.DEADLOCK;
      List<Position> positions =
          isDeadlock || record.outcome() == RunRecord.Outcome.TIMEOUT
              ? LastPositions.inLastLaunch(all)
              : LastPositions.inFirstLaunch(all);
      return new Stop(
          positions.isEmpty() ? null : positions.get(0).unfinishedLaunch(),
          isDeadlock
              ? new Deadlock(trace.get().index()).describe()
              : LastPositions.describe(positions, symbols));
    } catch (DamagedFileException | FileNotFoundException e) {
      // The graph stage may be moving them just now. The attempt counts without them.
      return Stop.UNKNOWN;
    }
  }
}
