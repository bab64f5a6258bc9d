package reprise.slice;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import reprise.graph.EventGraph;

/** The graphs of a cell, all cut by one rule so that their slices correspond. */
public final class SlicedRuns {
  public static final int PROLOGUE = -1;
  static final int MOST_SLICES = 200;

  private final List<CutGraph> graphs;
  private final boolean barriersOnly;
  private final int mostCuts;
  private final int stretchesPerSlice;
  private final int epilogue;

  public SlicedRuns(List<EventGraph> runs, Slicing slicing) {
    barriersOnly =
        switch (slicing) {
          case BARRIERS -> true;
          case COLLECTIVES -> false;
          case AUTO -> runs.stream().anyMatch(run -> CutGraph.cutsOf(run, 0, true).length >= 2);
        };
    graphs = runs.parallelStream().map(run -> new CutGraph(run, barriersOnly)).toList();
    mostCuts = graphs.stream().mapToInt(CutGraph::cuts).max().orElse(0);
    int stretches = Math.max(0, mostCuts - 1);
    stretchesPerSlice = slicing == Slicing.AUTO ? Math.max(1, roundUp(stretches, MOST_SLICES)) : 1;
    epilogue = roundUp(stretches, stretchesPerSlice);
  }

  private static int roundUp(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
  }

  public List<CutGraph> graphs() {
    return graphs;
  }

  /** The indices of the slices that are worth comparing, in order. */
  public List<Integer> indices() {
    if (mostCuts == 0) {
      return List.of(0);
    }
    return IntStream.rangeClosed(PROLOGUE, epilogue)
        .filter(index -> isBetweenCuts(index) || isWorthShowing(index))
        .boxed()
        .toList();
  }

  public boolean isBetweenCuts(int index) {
    return index > PROLOGUE && index < epilogue;
  }

  private boolean isWorthShowing(int index) {
    List<Long> digests = new ArrayList<>();
    for (CutGraph graph : graphs) {
      Slice slice = slice(graph, index);
      if (slice.hasMessage()) {
        return true;
      }
      digests.add(slice.digest());
    }
    return Set.copyOf(digests).size() > 1;
  }

  public Slice slice(CutGraph graph, int index) {
    int lastCut = graph.cuts() - 1;
    if (index == PROLOGUE || mostCuts == 0) {
      return graph.between(-1, 0);
    }
    if (index == epilogue) {
      return lastCut < 0 ? Slice.EMPTY : graph.between(lastCut, graph.cuts());
    }
    int from = index * stretchesPerSlice;
    return from >= lastCut
        ? Slice.EMPTY
        : graph.between(from, Math.min(from + stretchesPerSlice, lastCut));
  }

  /** What a reader must know of how the runs were cut. */
  public List<String> notes() {
    String cuts = barriersOnly ? "barriers" : "synchronising collectives";
    List<String> notes = new ArrayList<>();
    if (mostCuts == 0) {
      notes.add("There are no world-wide " + cuts + ", so each run is one slice.");
    } else if (!barriersOnly) {
      notes.add("Runs are cut at world-wide " + cuts + ".");
    }
    if (stretchesPerSlice > 1) {
      notes.add("Each slice merges " + stretchesPerSlice + " stretches between " + cuts + ".");
    }
    if (graphs.stream().anyMatch(graph -> graph.cuts() < mostCuts)) {
      notes.add(
          "Some runs have fewer "
              + cuts
              + " than others, and are compared as empty where they have no slice.");
    }
    return notes;
  }
}
