package reprise.trace;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import reprise.files.DamagedFileException;
import reprise.model.MpiLaunch;
import reprise.model.Position;
import reprise.model.RunModel;

/** Turns what the tracer wrote into the model of a run, however often that started MPI. */
public final class TraceReader {
  /** One of the several launches of a failed run. */
  private record LaunchFolder(MpiLaunch launch, LaunchReader reader) {}

  private TraceReader() {}

  /** Takes a finished run's joined trace, or the folder with the files of a failed run's ranks. */
  public static RunModel read(Path path) throws IOException {
    return Files.isDirectory(path) ? readFailed(path) : readFinished(path);
  }

  /** Reads only as much of a failed run's files as it takes to name their latest calls. */
  public static List<Position> readPositions(Path folder) throws IOException {
    List<LaunchFolder> launches = launchesIn(folder);
    return launches.isEmpty()
        ? LaunchReader.ofFolder(folder).readPositions()
        : positionsIn(launches);
  }

  private static RunModel readFinished(Path path) throws IOException {
    try (var file = new RandomAccessFile(path.toFile(), "r")) {
      boolean hasHeads = MpiLaunches.hasHeadAt(file, 0);
      List<LaunchJoiner.Part> parts = new ArrayList<>();
      do {
        var launch =
            new MpiLaunch(
                MpiLaunch.FIRST + parts.size(), hasHeads ? MpiLaunches.readHead(path, file) : "");
        parts.add(new LaunchJoiner.Part(launch, LaunchReader.readNext(path, file)));
      } while (hasHeads && file.getFilePointer() < file.length());
      if (file.getFilePointer() < file.length()) {
        throw new DamagedFileException(path, "its first MPI launch has no head");
      }
      return hasHeads ? LaunchJoiner.join(parts, List.of()) : parts.get(0).model();
    }
  }

  private static RunModel readFailed(Path folder) throws IOException {
    List<LaunchFolder> launches = launchesIn(folder);
    if (launches.isEmpty()) {
      return LaunchReader.ofFolder(folder).readFiles();
    }
    List<LaunchJoiner.Part> parts = new ArrayList<>();
    for (LaunchFolder each : launches) {
      parts.add(new LaunchJoiner.Part(each.launch, each.reader.readFiles()));
    }
    return LaunchJoiner.join(parts, positionsIn(launches));
  }

  /**
   * Empty for a run of one launch. The calls that never returned have to be a model's last rows, so
   * what finished after the last unfinished launch is left out.
   */
  private static List<LaunchFolder> launchesIn(Path traces) throws IOException {
    List<LaunchFolder> launches = new ArrayList<>();
    int lastUnfinished = 0;
    for (int number = MpiLaunch.FIRST; ; number++) {
      Path folder = MpiLaunches.folderOf(number, traces);
      LaunchReader reader = LaunchReader.ofFolder(folder);
      if (!reader.holdsAnyRank()) {
        return lastUnfinished == 0 ? launches : launches.subList(0, lastUnfinished);
      }
      launches.add(new LaunchFolder(new MpiLaunch(number, MpiLaunches.programIn(folder)), reader));
      lastUnfinished = reader.isUnfinished() ? number : lastUnfinished;
    }
  }

  /** Those of the unfinished launches. If all have finished, the last one's show how far it got. */
  private static List<Position> positionsIn(List<LaunchFolder> launches) throws IOException {
    List<Position> positions = new ArrayList<>();
    for (LaunchFolder each : launches) {
      boolean isUnfinished = each.reader.isUnfinished();
      if (isUnfinished || each.launch.number() == launches.size()) {
        for (Position at : each.reader.readPositions()) {
          positions.add(
              new Position(
                  at.rank(),
                  at.isMainThread(),
                  at.site() == null ? null : at.site().in(each.launch),
                  at.isInsideCall(),
                  isUnfinished ? each.launch : null));
        }
      }
    }
    return positions;
  }
}
