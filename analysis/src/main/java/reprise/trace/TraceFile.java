package reprise.trace;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import reprise.storage.DamagedFileException;

/** A run's trace: a section for each stream of each rank, in any order. */
public final class TraceFile implements Closeable {
  public static final int FORMAT = 1;

  private final Path path;
  private final RandomAccessFile file;
  private final Map<Integer, SortedMap<Integer, Section>> sections = new HashMap<>();

  private TraceFile(Path path) throws IOException {
    this.path = path;
    this.file = new RandomAccessFile(path.toFile(), "r");
  }

  public static TraceFile open(Path path) throws IOException {
    var trace = new TraceFile(path);
    try {
      trace.findSections();
      return trace;
    } catch (IOException | RuntimeException e) {
      trace.close();
      throw e;
    }
  }

  public int ranks() {
    return sections.size();
  }

  /** When the rank entered {@code MPI_Init}, by its node's clock. */
  public long epochNanos(int rank) {
    return streamsOf(rank).iterator().next().epochNanos();
  }

  public void read(int rank, RankListener listener) throws IOException {
    List<StreamDecoder> streams = new ArrayList<>();
    for (Section section : streamsOf(rank)) {
      streams.add(new StreamDecoder(section.body(file), section.stream(), ranks(), listener));
    }
    Optional<Gap.Reason> cut =
        streamsOf(rank).stream().flatMap(section -> section.cut().stream()).findAny();
    boolean isWhole = new RankReader(ranks(), streams, listener).merge();
    if (cut.isPresent()) {
      listener.gap(Gap.of(cut.get()));
    } else if (!isWhole) {
      throw new DamagedFileException(path, "records of rank " + rank + " are missing");
    }
  }

  private Collection<Section> streamsOf(int rank) {
    return requireNonNull(sections.get(rank)).values();
  }

  private void findSections() throws IOException {
    long at = 0;
    do {
      Section section = Section.at(path, file, at);
      if (sections
              .computeIfAbsent(section.rank(), rank -> new TreeMap<>())
              .put(section.stream(), section)
          != null) {
        throw new DamagedFileException(path, "it holds a rank twice");
      }
      at = section.bodyAt() + section.length();
    } while (at < file.length());

    for (int rank = 0; rank < ranks(); rank++) {
      if (!sections.containsKey(rank)
          || streamsOf(rank).stream().anyMatch(section -> section.worldSize() != ranks())) {
        throw new DamagedFileException(path, "it does not hold every rank of one world");
      }
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
