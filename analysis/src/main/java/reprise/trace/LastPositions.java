package reprise.trace;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import reprise.storage.DamagedFileException;
import reprise.storage.Folders;

/** Where the ranks of a run stood when it crashed, hung or was killed. */
public final class LastPositions {
  private static final int FRAMES_SHOWN = 3;

  private LastPositions() {}

  /** A line for each place, from the ranks' own files in {@code traces}. */
  public static List<String> describe(Path traces, Symbols symbols) throws IOException {
    Map<String, BitSet> ranksAt = new HashMap<>();
    for (String name : Folders.names(traces)) {
      if (name.startsWith("rank-") || name.startsWith("thread-")) {
        try (var file = new RandomAccessFile(traces.resolve(name).toFile(), "r")) {
          Section section = Section.at(traces.resolve(name), file, 0);
          ranksAt
              .computeIfAbsent(place(section, file, symbols), unused -> new BitSet())
              .set(section.rank());
        } catch (DamagedFileException e) {
          // The rank was killed while it made its file, so it stood nowhere yet.
        }
      }
    }
    return ranksAt.entrySet().stream()
        .sorted(
            Comparator.comparingInt(
                    (Map.Entry<String, BitSet> place) -> place.getValue().nextSetBit(0))
                .thenComparing(Map.Entry::getKey))
        .map(place -> ranks(place.getValue()) + ": " + place.getKey())
        .toList();
  }

  private static String place(Section section, RandomAccessFile file, Symbols symbols)
      throws IOException {
    var stream =
        new StreamDecoder(
            section.uncheckedBody(file), section.stream(), section.worldSize(), at -> {});
    boolean hasMore = true;
    while (hasMore && stream.sites.size() <= section.latestSite()) {
      hasMore = stream.advance();
    }
    if (section.latestSite() < 0 || section.latestSite() >= stream.sites.size()) {
      return "no longer traced";
    }
    CallSite site = stream.sites.get(section.latestSite()).site;
    String path =
        symbols.pathOf(site).stream()
            .limit(FRAMES_SHOWN)
            .map(SourceFrame::toString)
            .collect(joining(" < "));
    return (section.stream() == 0 ? "" : "a thread ")
        + (section.isInsideCall() ? "inside " : "after ")
        + site.function()
        + " at "
        + path;
  }

  private static String ranks(BitSet ranks) {
    var stretches = new StringJoiner(", ", ranks.cardinality() == 1 ? "rank " : "ranks ", "");
    for (int first = ranks.nextSetBit(0);
        first >= 0;
        first = ranks.nextSetBit(ranks.nextClearBit(first))) {
      int last = ranks.nextClearBit(first) - 1;
      stretches.add(first == last ? "" + first : first + "-" + last);
    }
    return stretches.toString();
  }
}
