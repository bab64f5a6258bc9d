package reprise.runner;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import reprise.directory.CellFolder;
import reprise.files.Folders;
import reprise.files.RawNames;
import reprise.trace.MpiLaunches;

/** Puts the traces of an attempt's MPI launches into the form that docs/formats.md describes. */
final class StoredTraces {
  private final AttemptFolder folder;
  private final List<MpiLaunch> launches;
  private final List<MpiLaunch> traced;

  StoredTraces(AttemptFolder folder, List<MpiLaunch> launches) {
    this.folder = folder;
    this.launches = launches;
    traced = launches.stream().filter(launch -> !launch.traces().isEmpty()).toList();
  }

  private static List<MpiLaunch.RankFile> streamsOf(MpiLaunch launch) {
    List<MpiLaunch.RankFile> streams = new ArrayList<>(launch.traces());
    streams.addAll(launch.files("thread"));
    return streams;
  }

  /** For a run that has finished. Returns the size of its one file, or 0 if it has no trace. */
  long join() throws IOException {
    long size = 0;
    if (!traced.isEmpty()) {
      try (var out = FileChannel.open(folder.path.resolve(CellFolder.TRACE), CREATE_NEW, WRITE)) {
        for (MpiLaunch launch : traced) {
          append(launch, out);
        }
        size = out.size();
      }
    }
    Folders.delete(folder.traces());
    return size;
  }

  private void append(MpiLaunch launch, FileChannel out) throws IOException {
    var head =
        ByteBuffer.wrap(traced.size() > 1 ? MpiLaunches.headFor(programOf(launch)) : new byte[0]);
    while (head.hasRemaining()) {
      out.write(head);
    }
    for (MpiLaunch.RankFile stream : streamsOf(launch)) {
      try (FileChannel in = FileChannel.open(launch.folder().resolve(stream.name()))) {
        for (long at = 0; at < in.size(); ) {
          at += in.transferTo(at, in.size() - at, out);
        }
      }
    }
  }

  private static String programOf(MpiLaunch launch) throws IOException {
    return launch.call().program();
  }

  /** For a run that has failed, whose ranks' files may be open and stay apart. */
  void arrange() throws IOException {
    Path draft = folder.path.resolve("arranged");
    for (MpiLaunch launch : launches) {
      move(launch, launch.files("backtrace"), folder.path);
      move(launch, launch.files("departed"), folder.path);
    }
    for (int number = 1; number <= traced.size(); number++) {
      MpiLaunch launch = traced.get(number - 1);
      Path own = traced.size() == 1 ? draft : MpiLaunch.folderIn(draft, number);
      move(launch, streamsOf(launch), Files.createDirectories(own));
      if (traced.size() > 1) {
        Files.write(own.resolve("program"), RawNames.encode(programOf(launch)));
      }
    }
    Folders.delete(folder.traces());
    if (!traced.isEmpty()) {
      Files.move(draft, folder.traces());
    }
  }

  private static void move(MpiLaunch launch, List<MpiLaunch.RankFile> files, Path target)
      throws IOException {
    for (MpiLaunch.RankFile file : files) {
      Files.move(
          launch.folder().resolve(file.name()),
          target.resolve(file.name()),
          StandardCopyOption.REPLACE_EXISTING);
    }
  }
}
