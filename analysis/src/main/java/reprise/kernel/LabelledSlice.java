package reprise.kernel;

import java.nio.file.Path;
import reprise.files.ByteReader;
import reprise.files.ByteWriter;
import reprise.files.Compression;
import reprise.files.DamagedFileException;
import reprise.slice.CutGraph;
import reprise.slice.Slice;

/** All that a kernel sees of a slice. */
public record LabelledSlice(long[] labels, int[] edgeSources, int[] edgeTargets) {
  /** A slice in a fraction of a byte for each vertex, so that those of all runs fit in memory. */
  public record Packed(int vertices, int edges, byte[] bytes) {
    LabelledSlice unpack() {
      var slice = new LabelledSlice(new long[vertices], new int[edges], new int[edges]);
      try {
        ByteReader in = new ByteReader(Path.of("a slice"), bytes).inflated();
        long label = 0;
        for (int vertex = 0; vertex < vertices; vertex++) {
          label += in.signed();
          slice.labels[vertex] = label;
        }
        for (int edge = 0, source = 0, target = 0; edge < edges; edge++) {
          source += (int) in.signed();
          target += (int) in.signed();
          slice.edgeSources[edge] = source;
          slice.edgeTargets[edge] = target;
        }
      } catch (DamagedFileException e) {
        throw new IllegalStateException(e);
      }
      return slice;
    }
  }

  public static LabelledSlice of(CutGraph graph, Slice slice, Label label) {
    return new LabelledSlice(
        label.ofVertices(graph, slice), slice.edgeSources(), slice.edgeTargets());
  }

  public Packed pack() {
    var out = new ByteWriter(labels.length + 3 * edgeSources.length);
    long previous = 0;
    for (long label : labels) {
      out.signed(label - previous);
      previous = label;
    }
    for (int edge = 0, source = 0, target = 0; edge < edgeSources.length; edge++) {
      out.signed(edgeSources[edge] - source);
      out.signed(edgeTargets[edge] - target);
      source = edgeSources[edge];
      target = edgeTargets[edge];
    }
    var packed = new ByteWriter();
    packed.bytes(Compression.deflate(out));
    return new Packed(labels.length, edgeSources.length, packed.toArray());
  }
}
