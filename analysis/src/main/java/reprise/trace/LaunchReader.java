package reprise.trace;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import reprise.files.ByteReader;
import reprise.files.DamagedFileException;
import reprise.files.Folders;
import reprise.model.Gap;
import reprise.model.Position;
import reprise.model.RankLog;
import reprise.model.RunModel;
import reprise.parallel.Parallel;

/** Turns the streams of one MPI launch into a model, as if the run had had no other. */
final class LaunchReader {
  private final Path path;
  private final boolean hasFinished;
  private final Map<Integer, SortedMap<Integer, Section>> sections = new TreeMap<>();
  private final List<Position> positions = new ArrayList<>();

  /** On the rank before, from which a log's size is guessed. */
  private double rowsForAByte = 0.2;

  private LaunchReader(Path path, boolean hasFinished) {
    this.path = path;
    this.hasFinished = hasFinished;
  }

  /** Reads a finished run's trace from where the file stands, and leaves it at the next launch. */
  static RunModel readNext(Path path, RandomAccessFile file) throws IOException {
    var reader = new LaunchReader(path, true);
    long end = reader.findSections(file);
    RunModel model = reader.decode(section -> section.body(file, false));
    file.seek(end);
    return model;
  }

  /** Takes a folder with the files of a failed run's ranks. */
  static LaunchReader ofFolder(Path folder) throws IOException {
    var reader = new LaunchReader(folder, false);
    reader.findSectionsInFolder();
    return reader;
  }

  boolean holdsAnyRank() {
    return !sections.isEmpty();
  }

  /** Whether any rank never came to the end of {@code MPI_Finalize}. */
  boolean isUnfinished() {
    return all().anyMatch(section -> section.isOpen() || section.worldSize() > sections.size());
  }

  RunModel readFiles() throws IOException {
    return decode(LaunchReader::bodyInOwnFile);
  }

  /** Reads only as much of the files as it takes to name their latest calls. */
  List<Position> readPositions() throws IOException {
    List<Position> found = new ArrayList<>();
    for (Section section : all().toList()) {
      var tables = new SharedTables(section.worldSize());
      var log = new RankLog(section.rank(), List.of(tables.world), 0, 0);
      var stream = new StreamDecoder(section, bodyInOwnFile(section), tables, log);
      boolean hasMore = true;
      while (hasMore && stream.latestSite().isEmpty()) {
        hasMore = stream.advance();
      }
      found.add(positionOf(stream, tables));
    }
    return found;
  }

  private Stream<Section> all() {
    return sections.values().stream().flatMap(streams -> streams.values().stream());
  }

  /** Returns where the last one ends. */
  private long findSections(RandomAccessFile file) throws IOException {
    long at = file.getFilePointer();
    do {
      Section section = Section.at(path, file, at);
      if (!add(section)) {
        throw new DamagedFileException(path, "it holds a rank twice");
      }
      at = section.bodyAt() + section.length();
    } while (at < file.length() && !MpiLaunches.hasHeadAt(file, at));
    int ranks = sections.size();
    if (all()
        .anyMatch(
            section ->
                section.worldSize() != ranks || section.rank() < 0 || section.rank() >= ranks)) {
      throw new DamagedFileException(path, "it does not hold every rank of one world");
    }
    return at;
  }

  /** A wrong launcher starts several worlds, of which the first is taken. */
  private void findSectionsInFolder() throws IOException {
    for (String name : Folders.names(path)) {
      if (name.startsWith("rank-") || name.startsWith("thread-")) {
        try (var file = new RandomAccessFile(path.resolve(name).toFile(), "r")) {
          Section section = Section.at(path.resolve(name), file, 0);
          int worldSize = all().findFirst().orElse(section).worldSize();
          if (section.worldSize() == worldSize && section.rank() < worldSize) {
            add(section);
          }
        } catch (DamagedFileException e) {
          // The rank was killed while it made its file, so it had done nothing yet.
        }
      }
    }
  }

  private boolean add(Section section) {
    return sections
            .computeIfAbsent(section.rank(), rank -> new TreeMap<>())
            .putIfAbsent(section.stream(), section)
        == null;
  }

  private static ByteReader bodyInOwnFile(Section section) throws IOException {
    try (var file = new RandomAccessFile(section.path().toFile(), "r")) {
      return section.body(file, true);
    }
  }

  private RunModel decode(Parallel.Work<Section, ByteReader> bodyOf) throws IOException {
    Section first =
        all().findFirst().orElseThrow(() -> new DamagedFileException(path, "it holds no rank"));
    var tables = new SharedTables(first.worldSize());
    List<RankLog> ranks = new ArrayList<>();
    for (int rank : tables.world) {
      ranks.add(
          decodeRank(
              rank,
              List.copyOf(sections.getOrDefault(rank, new TreeMap<>()).values()),
              tables,
              bodyOf));
    }
    return new RunModel(
        tables.sites,
        ranks,
        positions,
        tables.processes,
        first.dialect().nanosPerTick(),
        first.dialect().recordsChoices(),
        List.of());
  }

  private RankLog decodeRank(
      int rank, List<Section> own, SharedTables tables, Parallel.Work<Section, ByteReader> bodyOf)
      throws IOException {
    long bytes = own.stream().mapToLong(Section::length).sum();
    int rows = (int) Math.min(1 << 24, 1.03 * rowsForAByte * (double) bytes + 8);
    var log =
        new RankLog(rank, List.of(tables.world), own.isEmpty() ? 0 : own.get(0).epochNanos(), rows);
    List<StreamDecoder> streams = new ArrayList<>();
    for (Section section : own) {
      streams.add(new StreamDecoder(section, bodyOf.apply(section), tables, log));
    }

    var merger = new RankMerger(log, streams);
    boolean isWhole = merger.merge();
    rowsForAByte = log.size() / (bytes + 1.0);
    Optional<Gap.Reason> cut =
        own.isEmpty()
            ? Optional.of(Gap.Reason.UNFINISHED)
            : own.stream().flatMap(section -> section.cut().stream()).findAny();
    if (cut.isEmpty() && !isWhole) {
      throw new DamagedFileException(path, "records of rank " + rank + " are missing");
    }
    cut.map(Gap::of).ifPresent(log.gaps::add);
    if (!hasFinished) {
      merger.addUnfinished();
      streams.forEach(stream -> positions.add(positionOf(stream, tables)));
    }
    return log;
  }

  private static Position positionOf(StreamDecoder stream, SharedTables tables) {
    Section section = stream.section;
    OptionalInt site = stream.latestSite();
    return new Position(
        section.rank(),
        section.stream() == 0,
        site.isPresent() ? tables.sites.get(site.getAsInt()) : null,
        section.isInsideCall(),
        null);
  }
}
