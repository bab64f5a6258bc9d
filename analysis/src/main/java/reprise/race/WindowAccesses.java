package reprise.race;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import reprise.model.Operation;
import reprise.model.RankLog;
import reprise.model.WindowCall;

/**
 * Works out, for each access to a window, which bytes it reaches and when it is sure to be over.
 */
final class WindowAccesses {
  /**
   * One rank's memory in one window, between two fences. Accesses to different ones never conflict.
   */
  record Memory(long window, int target, int fences) {}

  /** Rows are numbered by {@link Rows}. */
  static final class Access {
    final int row;
    final WindowCall kind;
    final long start;
    final long end;

    /** The row from which it is sure to be complete at its target. */
    int completion = Rows.NONE;

    /** The target's post that let it in. */
    int exposure = Rows.NONE;

    Access(int row, WindowCall kind, long start, long end) {
      this.row = row;
      this.kind = kind;
      this.start = start;
      this.end = end;
    }
  }

  private record Link(long window, int origin, int target) {}

  /** A target's post, by the row of its call, and the wait that ends it. */
  private static final class Exposure {
    int post;
    int end = Rows.NONE;
  }

  /** What one rank has going on in one window. */
  private static final class Epoch {
    int fences;
    final Map<Integer, Exposure> started = new HashMap<>();
    final Map<Integer, List<Access>> openByTarget = new HashMap<>();
  }

  final Map<Memory, List<Access>> byMemory = new LinkedHashMap<>();
  private final Rows rows;
  private final Map<Link, Long> units = new HashMap<>();
  private final Map<Link, Deque<Exposure>> exposures = new HashMap<>();

  WindowAccesses(Rows rows) {
    this.rows = rows;
    List<int[]> calls =
        rows.run.ranks().stream()
            .filter(rank -> rank.log.hasWindows())
            .map(
                rank ->
                    IntStream.range(0, rank.log.size())
                        .filter(row -> rank.log.operation(row) == Operation.WINDOW)
                        .map(row -> rows.id(rank.rank, row))
                        .toArray())
            .toList();
    calls.forEach(this::readAsTarget);
    for (int[] own : calls) {
      Map<Long, Epoch> epochs = new HashMap<>();
      Arrays.stream(own)
          .forEach(
              id ->
                  readAsOrigin(
                      id, epochs.computeIfAbsent(rows.communicator(id), unused -> new Epoch())));
    }
  }

  private void readAsTarget(int[] calls) {
    Map<Long, Exposure> open = new HashMap<>();
    for (int id : calls) {
      long window = rows.communicator(id);
      switch (WindowCall.of(rows.tag(id))) {
        case CREATE -> units.put(new Link(window, rows.rank(id), rows.rank(id)), rows.amount(id));
        case POST -> {
          Exposure exposure = open.computeIfAbsent(window, unused -> new Exposure());
          exposure.post = id;
          exposures
              .computeIfAbsent(
                  new Link(window, rows.peer(id), rows.rank(id)), unused -> new ArrayDeque<>())
              .add(exposure);
        }
        case WAIT ->
            Optional.ofNullable(open.remove(window)).ifPresent(exposure -> exposure.end = id);
        default -> {}
      }
    }
  }

  private void readAsOrigin(int id, Epoch epoch) {
    WindowCall kind = WindowCall.of(rows.tag(id));
    int target = rows.peer(id);
    switch (kind) {
      case FENCE -> {
        epoch.fences++;
        epoch.openByTarget.clear();
      }
      case START ->
          Optional.ofNullable(exposures.get(new Link(rows.communicator(id), rows.rank(id), target)))
              .map(Deque::poll)
              .ifPresent(exposure -> epoch.started.put(target, exposure));
      case COMPLETE -> epoch.started.clear();
      case FLUSH, FLUSH_LOCAL ->
          epoch.openByTarget.forEach(
              (other, open) -> {
                if (target == RankLog.WILDCARD || other == target) {
                  // What has been read has arrived, while what is written may still be on its way.
                  open.removeIf(
                      access ->
                          (kind == WindowCall.FLUSH || access.kind.onlyReads())
                              && complete(access, id));
                }
              });
      default -> {
        if (kind.isAccess() && target != RankLog.WILDCARD) {
          add(id, kind, epoch);
        }
      }
    }
  }

  private static boolean complete(Access access, int row) {
    access.completion = access.completion == Rows.NONE ? row : Math.min(access.completion, row);
    return true;
  }

  private void add(int id, WindowCall kind, Epoch epoch) {
    long window = rows.communicator(id);
    int target = rows.peer(id);
    long start =
        rows.log(id).place(rows.row(id)) * units.getOrDefault(new Link(window, target, target), 1L)
            + rows.log(id).shift(rows.row(id));
    var access = new Access(id, kind, start, start + rows.amount(id));
    byMemory
        .computeIfAbsent(new Memory(window, target, epoch.fences), unused -> new ArrayList<>())
        .add(access);
    Exposure exposure = epoch.started.get(target);
    if (exposure != null) {
      access.exposure = exposure.post;
      access.completion = exposure.end;
      return;
    }
    epoch.openByTarget.computeIfAbsent(target, unused -> new ArrayList<>()).add(access);
    if (kind.onlyReads()) {
      access.completion = completionOfRequest(id);
    }
  }

  /** The request of an access with several blocks stands for the first. */
  private int completionOfRequest(int id) {
    int first = id;
    while (rows.operation(first - 1) == Operation.WINDOW) {
      first--;
    }
    return rows.completion(first);
  }
}
