package reprise.comparison;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import reprise.kernel.Kernel;
import reprise.kernel.Label;
import reprise.kernel.LabelledSlice;
import reprise.kernel.SliceDistances;
import reprise.slice.SliceLayout;
import reprise.slice.SlicedRuns;

/** Some slices of a cell's runs, under the labels of its kernels. */
final class PackedSlices {
  private final Map<Integer, SlicedRuns.Cut<Map<Label, LabelledSlice.Packed>>> cuts =
      new HashMap<>();

  PackedSlices(SlicedRuns runs, List<Integer> indices, List<Kernel> kernels) throws IOException {
    List<Label> labels = kernels.stream().map(Kernel::label).distinct().toList();
    runs.cut(
            indices,
            (graph, slice) ->
                labels.stream()
                    .collect(
                        Collectors.toMap(
                            label -> label, label -> LabelledSlice.of(graph, slice, label).pack())))
        .forEach(cut -> cuts.put(cut.index(), cut));
  }

  /** The slices that are asked for, and those of which only the graphs can tell if they count. */
  static List<Integer> neededIn(SliceLayout layout, Analysis analysis) {
    return layout
        .candidates()
        .filter(index -> analysis.slices().contains(index) || !layout.isAlwaysShown(index))
        .boxed()
        .toList();
  }

  boolean has(int index) {
    return cuts.containsKey(index);
  }

  boolean isWorthShowing(int index) {
    return requireNonNull(cuts.get(index)).isWorthShowing();
  }

  SliceDistances measure(Kernel kernel, int index) {
    return SliceDistances.compute(
        requireNonNull(cuts.get(index)).ofRuns().stream()
            .map(byLabel -> requireNonNull(byLabel.get(kernel.label())))
            .toList(),
        kernel);
  }
}
