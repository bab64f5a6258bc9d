package reprise.model;

import static java.util.stream.Collectors.joining;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/** Where the ranks of a run stood when it crashed, hung or was killed. */
public final class LastPositions {
  private static final int FRAMES_SHOWN = 3;

  private LastPositions() {}

  /** Those of the first MPI launch that has any. A crash there may be why later ones failed. */
  public static List<Position> inFirstLaunch(List<Position> positions) {
    return inLaunchOf(0, positions);
  }

  /** Those of the last MPI launch that has any, which is where the run itself came to an end. */
  public static List<Position> inLastLaunch(List<Position> positions) {
    return inLaunchOf(positions.size() - 1, positions);
  }

  private static List<Position> inLaunchOf(int index, List<Position> positions) {
    return positions.stream()
        .filter(
            at -> Objects.equals(at.unfinishedLaunch(), positions.get(index).unfinishedLaunch()))
        .toList();
  }

  /** A line for each place. */
  public static List<String> describe(List<Position> positions, Symbols symbols) {
    Map<String, BitSet> ranksAt = new HashMap<>();
    positions.forEach(
        position ->
            ranksAt
                .computeIfAbsent(place(position, symbols), unused -> new BitSet())
                .set(position.rank()));
    return ranksAt.entrySet().stream()
        .sorted(
            Comparator.comparingInt(
                    (Map.Entry<String, BitSet> place) -> place.getValue().nextSetBit(0))
                .thenComparing(Map.Entry::getKey))
        .map(place -> ranks(place.getValue()) + ": " + place.getKey())
        .toList();
  }

  private static String place(Position position, Symbols symbols) {
    CallSite site = position.site();
    if (site == null) {
      return "no longer traced";
    }
    String path = shortly(symbols.pathOf(site));
    return (position.isMainThread() ? "" : "a thread ")
        + (position.isInsideCall() ? "inside " : "after ")
        + site.function()
        + " at "
        + path;
  }

  /** As in "ranks 0-3, 7". */
  public static String ranks(BitSet ranks) {
    var stretches = new StringJoiner(", ", ranks.cardinality() == 1 ? "rank " : "ranks ", "");
    for (int first = ranks.nextSetBit(0);
        first >= 0;
        first = ranks.nextSetBit(ranks.nextClearBit(first))) {
      int last = ranks.nextClearBit(first) - 1;
      stretches.add(first == last ? "" + first : first + "-" + last);
    }
    return stretches.toString();
  }

  /** The innermost frames of a call path. */
  public static String shortly(List<SourceFrame> path) {
    return path.stream().limit(FRAMES_SHOWN).map(SourceFrame::toString).collect(joining(" < "));
  }
}
