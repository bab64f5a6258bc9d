package reprise.slice;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import reprise.graph.DetailedGraph;
import reprise.graph.EventGraph;
import reprise.parallel.Parallel;

/**
 * The graphs of a cell, all cut by one rule so that their slices correspond. Each core holds one
 * graph at a time, since all together may not fit in memory.
 */
public final class SlicedRuns {
  /**
   * One slice of all runs.
   *
   * @param ofRuns what was kept of each
   */
  public record Cut<T>(int index, boolean isWorthShowing, List<T> ofRuns) {}

  /** The digest is 0 where the slice is shown in any case. */
  private record Piece<T>(T kept, boolean hasMessage, long digest) {}

  private final List<Integer> runs;
  private final Parallel.Work<Integer, DetailedGraph> loader;
  private final SliceLayout layout;
  private final boolean endpoints;

  /** The loader takes a run's place among the outlines. */
  public SlicedRuns(
      List<EventGraph.Outline> outlines,
      Parallel.Work<Integer, DetailedGraph> loader,
      Slicing slicing)
      throws IOException {
    runs = IntStream.range(0, outlines.size()).boxed().toList();
    this.loader = loader;
    endpoints = slicing.endpoints();
    long end =
        slicing.policy() == Slicing.Policy.WINDOWS
            ? Collections.max(Parallel.map(runs, run -> endOf(loader.apply(run), slicing.clock())))
            : 0;
    layout = new SliceLayout(slicing, outlines, end);
  }

  private static long endOf(DetailedGraph details, Slicing.Clock clock) {
    var run = new CutGraph(details, true);
    return IntStream.range(0, details.graph().ranks())
        .mapToLong(rank -> run.clock(clock, rank).applyAsLong(run.vertexOfCut(rank, run.cuts())))
        .max()
        .orElse(0);
  }

  public SliceLayout layout() {
    return layout;
  }

  /** Reads each graph once, unless there is nothing to cut. */
  public <T> List<Cut<T>> cut(List<Integer> indices, BiFunction<CutGraph, Slice, T> keeper)
      throws IOException {
    List<List<Piece<T>>> byRun =
        Parallel.map(
            indices.isEmpty() ? List.of() : runs,
            run -> {
              CutGraph graph = layout.cut(loader.apply(run));
              return indices.stream().map(index -> pieceOf(graph, index, keeper)).toList();
            });
    return IntStream.range(0, indices.size())
        .mapToObj(
            at -> join(indices.get(at), byRun.stream().map(pieces -> pieces.get(at)).toList()))
        .toList();
  }

  private <T> Piece<T> pieceOf(CutGraph graph, int index, BiFunction<CutGraph, Slice, T> keeper) {
    Slice slice = graph.slice(layout.stretch(graph, index), endpoints);
    return new Piece<>(
        keeper.apply(graph, slice),
        slice.hasMessage(),
        layout.isAlwaysShown(index) ? 0 : slice.digest());
  }

  private <T> Cut<T> join(int index, List<Piece<T>> pieces) {
    return new Cut<>(
        index,
        layout.isAlwaysShown(index)
            || pieces.stream()
                .anyMatch(piece -> piece.hasMessage() || piece.digest() != pieces.get(0).digest()),
        pieces.stream().map(Piece::kept).toList());
  }
}
