package reprise.slice;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import reprise.files.BadInputException;
import reprise.graph.DetailedGraph;
import reprise.graph.EventGraph;
import reprise.graph.Sorted;

/** Which vertices each slice takes, by one rule for all runs of a cell. It holds no graph. */
public final class SliceLayout {
  public static final int PROLOGUE = -1;
  private static final int MOST_MERGED = 200;
  private static final int MOST_WINDOWS = 10_000;

  private final Slicing slicing;
  private final List<EventGraph.Outline> outlines;
  private final boolean barriersOnly;
  private final int mostCuts;
  private final int stretchesPerSlice;

  /** The slices from 0 that lie between cuts, or the windows. The epilogue has this index. */
  private final int regular;

  /** For windows, {@code end} is the latest time of any run by their clock. */
  SliceLayout(Slicing slicing, List<EventGraph.Outline> outlines, long end) {
    this.slicing = slicing;
    this.outlines = outlines;
    barriersOnly =
        slicing.policy() == Slicing.Policy.AUTO
            ? outlines.stream().anyMatch(run -> run.barriers() >= 2)
            : slicing.policy() != Slicing.Policy.COLLECTIVES;
    mostCuts = outlines.stream().mapToInt(this::cutsOf).max().orElse(0);
    int stretches = Math.max(0, mostCuts - 1);
    stretchesPerSlice =
        slicing.policy() == Slicing.Policy.AUTO ? Math.max(1, roundUp(stretches, MOST_MERGED)) : 1;
    regular =
        slicing.policy() == Slicing.Policy.WINDOWS
            ? windows(slicing, end)
            : roundUp(stretches, stretchesPerSlice);
  }

  private int cutsOf(EventGraph.Outline run) {
    return barriersOnly ? run.barriers() : run.synchronisations();
  }

  private static int roundUp(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
  }

  /** As many as it takes for one to hold the last vertex of the longest run. */
  private static int windows(Slicing slicing, long end) {
    long windows =
        end < slicing.length()
            ? 1
            : (end - slicing.length()) / (slicing.length() - slicing.overlap()) + 2;
    if (windows > MOST_WINDOWS) {
      throw new BadInputException(
          "the slicing gives "
              + windows
              + " windows, more than the limit of "
              + MOST_WINDOWS
              + "; make them longer");
    }
    return (int) windows;
  }

  public CutGraph cut(DetailedGraph run) {
    return new CutGraph(run, barriersOnly);
  }

  /** The indices of all slices, in order. */
  public IntStream candidates() {
    if (slicing.policy() == Slicing.Policy.WINDOWS) {
      return IntStream.range(0, regular);
    }
    boolean hasEpilogue = slicing.policy() != Slicing.Policy.BEFORE_BARRIERS;
    return mostCuts == 0
        ? IntStream.of(0)
        : IntStream.range(PROLOGUE, hasEpilogue ? regular + 1 : regular);
  }

  /** The prologue and the epilogue are shown only if something happens there. */
  public boolean isAlwaysShown(int index) {
    return mostCuts == 0 || (index > PROLOGUE && index < regular);
  }

  public Stretch stretch(CutGraph run, int index) {
    EventGraph graph = run.details().graph();
    var stretch = new Stretch(new int[graph.ranks()], new int[graph.ranks()]);
    for (int rank = 0; rank < graph.ranks(); rank++) {
      int[] bounds = slicing.ranks().contains(rank) ? bounds(run, rank, index) : new int[2];
      boolean isEmpty = bounds[0] == bounds[1];
      stretch.starts()[rank] = isEmpty ? graph.firstVertex(rank) : bounds[0];
      stretch.ends()[rank] = isEmpty ? graph.firstVertex(rank) : bounds[1];
    }
    return stretch;
  }

  private int[] bounds(CutGraph run, int rank, int index) {
    if (slicing.policy() == Slicing.Policy.WINDOWS) {
      long from = index * (slicing.length() - slicing.overlap());
      return new int[] {
        firstAt(run, rank, index == 0 ? Long.MIN_VALUE : from),
        firstAt(run, rank, from + slicing.length())
      };
    }
    int[] between = betweenCuts(run, rank, index);
    if (slicing.policy() != Slicing.Policy.BEFORE_BARRIERS || between[0] == between[1]) {
      return between;
    }
    long barrier = run.clock(slicing.clock(), rank).applyAsLong(between[1] - 1);
    return new int[] {firstAt(run, rank, barrier - slicing.length()), between[1]};
  }

  private int firstAt(CutGraph run, int rank, long time) {
    EventGraph graph = run.details().graph();
    return Sorted.firstAtLeast(
        graph.firstVertex(rank), graph.endVertex(rank), run.clock(slicing.clock(), rank), time);
  }

  /** Both cuts are included. */
  private int[] betweenCuts(CutGraph run, int rank, int index) {
    int lastCut = run.cuts() - 1;
    int from = index * stretchesPerSlice;
    int to = Math.min(from + stretchesPerSlice, lastCut);
    if (index == PROLOGUE || mostCuts == 0) {
      from = -1;
      to = 0;
    } else if (index == regular && lastCut >= 0) {
      from = lastCut;
      to = run.cuts();
    }
    return from >= to
        ? new int[2]
        : new int[] {run.vertexOfCut(rank, from), run.vertexOfCut(rank, to) + 1};
  }

  /** When the last rank came to the end of each slice, where the run tells. */
  public Map<Integer, Double> endSeconds(DetailedGraph run, List<Integer> indices) {
    Map<Integer, Double> seconds = new HashMap<>();
    CutGraph cut = cut(run);
    for (int index : run.wallNanos().length == 0 ? List.<Integer>of() : indices) {
      Stretch stretch = stretch(cut, index);
      IntStream.range(0, run.graph().ranks())
          .filter(rank -> stretch.starts()[rank] < stretch.ends()[rank])
          .mapToLong(rank -> run.wallNanos()[stretch.ends()[rank] - 1])
          .max()
          .ifPresent(nanos -> seconds.put(index, (double) nanos / 1e9));
    }
    return seconds;
  }

  /** What a reader must know of how the runs were cut. */
  public List<String> notes() {
    String cuts = barriersOnly ? "barriers" : "synchronising collectives";
    List<String> notes = new ArrayList<>();
    if (!slicing.ranks().equals(Selection.ALL)) {
      boolean hasAny =
          outlines.stream()
              .anyMatch(run -> IntStream.range(0, run.ranks()).anyMatch(slicing.ranks()::contains));
      notes.add(
          "Slices cover only the ranks "
              + slicing.ranks()
              + (hasAny ? "." : ", which these runs do not have."));
    }
    if (slicing.policy() == Slicing.Policy.WINDOWS) {
      return notes;
    }
    if (mostCuts == 0) {
      notes.add("There are no world-wide " + cuts + ", so each run is one slice.");
    } else if (!barriersOnly) {
      notes.add("Runs are cut at world-wide " + cuts + ".");
    }
    if (stretchesPerSlice > 1) {
      notes.add("Each slice merges " + stretchesPerSlice + " stretches between " + cuts + ".");
    }
    if (outlines.stream().anyMatch(run -> cutsOf(run) < mostCuts)) {
      notes.add(
          "Some runs have fewer "
              + cuts
              + " than others, and are compared as empty where they have no slice.");
    }
    return notes;
  }
}
