package reprise.slice;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import reprise.graph.DetailedGraph;

/** The graphs of a cell, all cut by one rule so that their slices correspond. */
public final class SlicedRuns {
  private final List<CutGraph> graphs;
  private final SliceLayout layout;
  private final boolean endpoints;

  public SlicedRuns(List<DetailedGraph> runs, Slicing slicing) {
    boolean barriersOnly =
        slicing.policy() == Slicing.Policy.AUTO
            ? runs.stream().anyMatch(run -> CutGraph.cutsOf(run.graph(), 0, true).length >= 2)
            : slicing.policy() != Slicing.Policy.COLLECTIVES;
    graphs = runs.parallelStream().map(run -> new CutGraph(run, barriersOnly)).toList();
    layout = new SliceLayout(slicing, barriersOnly, graphs);
    endpoints = slicing.endpoints();
  }

  public List<CutGraph> graphs() {
    return graphs;
  }

  public SliceLayout layout() {
    return layout;
  }

  /** The indices of the slices that are worth comparing, in order. */
  public List<Integer> indices() {
    return layout
        .candidates()
        .filter(index -> layout.isAlwaysShown(index) || isWorthShowing(index))
        .boxed()
        .toList();
  }

  private boolean isWorthShowing(int index) {
    Set<Long> digests = new HashSet<>();
    for (CutGraph graph : graphs) {
      Slice slice = slice(graph, index);
      digests.add(slice.digest());
      if (slice.hasMessage() || digests.size() > 1) {
        return true;
      }
    }
    return false;
  }

  public Slice slice(CutGraph graph, int index) {
    return graph.slice(layout.stretch(graph, index), endpoints);
  }

  public List<String> notes() {
    return layout.notes(graphs);
  }
}
