package reprise.race;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import reprise.model.WindowCall;

/**
 * Finds accesses to the same bytes of a window that nothing orders, and whose order decides a
 * value.
 */
public final class WindowConflicts {
  /** Two such accesses, by their rows. */
  public record Conflict(int first, int second) {}

  /**
   * The latest accesses to some bytes that go well together, and those before them, each by its
   * origin.
   */
  private static final class History {
    Map<Integer, WindowAccesses.Access> current = new HashMap<>();
    Map<Integer, WindowAccesses.Access> earlier = Map.of();
  }

  private final Rows rows;
  private final HappensBefore order;
  private final Map<Set<Long>, Conflict> byPaths = new LinkedHashMap<>();

  private WindowConflicts(Rows rows) {
    this.rows = rows;
    order = new HappensBefore(rows);
  }

  /** One for each pair of call paths, the earliest first. */
  public static List<Conflict> in(Rows rows) {
    if (rows.run.ranks().stream().noneMatch(rank -> rank.log.hasWindows())) {
      return List.of();
    }
    var finder = new WindowConflicts(rows);
    new WindowAccesses(rows).byMemory.values().forEach(finder::search);
    return List.copyOf(finder.byPaths.values());
  }

  /** The ends of all accesses cut the memory into pieces, each with a history of its own. */
  private void search(List<WindowAccesses.Access> accesses) {
    long[] cuts =
        accesses.stream()
            .flatMapToLong(access -> LongStream.of(access.start, access.end))
            .sorted()
            .distinct()
            .toArray();
    History[] pieces = Stream.generate(History::new).limit(cuts.length).toArray(History[]::new);
    accesses.sort(Comparator.comparingInt(access -> order.clockOf(access.row)));
    for (WindowAccesses.Access access : accesses) {
      for (int piece = Arrays.binarySearch(cuts, access.start); cuts[piece] < access.end; piece++) {
        History history = pieces[piece];
        if (history.current.values().stream()
            .findAny()
            .filter(other -> !goTogether(other, access))
            .isPresent()) {
          history.earlier = history.current;
          history.current = new HashMap<>();
        }
        history.earlier.values().forEach(other -> check(other, access));
        history.current.put(rows.rank(access.row), access);
      }
    }
  }

  private boolean goTogether(WindowAccesses.Access a, WindowAccesses.Access b) {
    return (a.kind.onlyReads() && b.kind.onlyReads())
        || (a.kind == WindowCall.COMMUTING && rows.tag(a.row) == rows.tag(b.row));
  }

  private void check(WindowAccesses.Access first, WindowAccesses.Access second) {
    Set<Long> paths = new HashSet<>(List.of(rows.path(first.row).id(), rows.path(second.row).id()));
    if (!byPaths.containsKey(paths) && !goTogether(first, second) && !areOrdered(first, second)) {
      byPaths.put(paths, new Conflict(first.row, second.row));
    }
  }

  private boolean areOrdered(WindowAccesses.Access first, WindowAccesses.Access second) {
    boolean areAtomicsOfOneRank =
        rows.rank(first.row) == rows.rank(second.row)
            && first.kind.isAtomic()
            && second.kind.isAtomic();
    boolean areLetInApart =
        first.exposure != Rows.NONE
            && second.exposure != Rows.NONE
            && first.exposure != second.exposure;
    return areAtomicsOfOneRank
        || areLetInApart
        || waitsFor(second, first)
        || waitsFor(first, second);
  }

  private boolean waitsFor(WindowAccesses.Access later, WindowAccesses.Access earlier) {
    return earlier.completion != Rows.NONE
        && IntStream.of(later.row, later.exposure)
            .anyMatch(
                step ->
                    step != Rows.NONE
                        && order.isAfter(step, earlier.completion, earlier.completion));
  }
}
