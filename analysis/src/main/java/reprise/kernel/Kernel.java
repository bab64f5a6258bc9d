package reprise.kernel;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprise.files.BadInputException;
import reprise.graph.Hash;

/** A graph kernel, given by the features that it counts in a slice. */
public sealed interface Kernel {
  String DEFAULT = "wl-position-1";
  int MOST_ROUNDS = 50;

  String id();

  Label label();

  /** About how many features a slice has for each vertex. */
  default int featuresPerVertex() {
    return 2;
  }

  /** One evenly spread hash for each occurrence of a feature. */
  long[] features(LabelledSlice slice);

  /**
   * Reads an id such as {@code wl-position-1}.
   *
   * @throws BadInputException if there is no such kernel
   */
  static Kernel parse(String id) {
    Matcher parts =
        Pattern.compile("(wl|vh|eh)-(" + labels(Label.values().length, "|") + ")(?:-([0-9]{1,2}))?")
            .matcher(id.strip().toLowerCase(Locale.ROOT));
    if (parts.matches()) {
      String family = parts.group(1);
      Label label = Label.valueOf(parts.group(2).toUpperCase(Locale.ROOT));
      int rounds = parts.group(3) == null ? -1 : Integer.parseInt(parts.group(3));
      boolean labelsVertices = label != Label.LOGICAL_LATENCY;
      if (family.equals("wl") && labelsVertices && rounds >= 0 && rounds <= MOST_ROUNDS) {
        return new WeisfeilerLehman(label, rounds);
      }
      if (family.equals("vh") && labelsVertices && rounds < 0) {
        return new VertexHistogram(label);
      }
      if (family.equals("eh") && rounds < 0) {
        return new EdgeHistogram(label);
      }
    }
    throw new BadInputException(
        "there is no kernel '"
            + id
            + "'; use wl-LABEL-ROUNDS (0 to "
            + MOST_ROUNDS
            + " rounds), vh-LABEL, eh-LABEL or eh-logical_latency; the labels are "
            + labels(Label.LOGICAL_LATENCY.ordinal(), ", "));
  }

  private static String labels(int count, String separator) {
    return Arrays.stream(Label.values()).limit(count).map(Label::id).collect(joining(separator));
  }

  /** Counts the labels of rounds 0 to {@code rounds}, on undirected edges. */
  record WeisfeilerLehman(Label label, int rounds) implements Kernel {
    @Override
    public String id() {
      return "wl-" + label.id() + "-" + rounds;
    }

    @Override
    public int featuresPerVertex() {
      return rounds + 1;
    }

    @Override
    public long[] features(LabelledSlice slice) {
      long[] initial = slice.labels();
      int size = initial.length;
      long[] features = new long[Math.multiplyExact(size, rounds + 1)];
      for (int vertex = 0; vertex < size; vertex++) {
        features[vertex] = Hash.of(initial[vertex]);
      }
      int[] sources = slice.edgeSources();
      int[] targets = slice.edgeTargets();
      for (int round = 1; round <= rounds; round++) {
        int next = round * size;
        int previous = next - size;
        // A sum of hashes stands for the sorted multiset of the neighbours' labels.
        for (int edge = 0; edge < sources.length; edge++) {
          features[next + sources[edge]] += features[previous + targets[edge]];
          features[next + targets[edge]] += features[previous + sources[edge]];
        }
        for (int vertex = 0; vertex < size; vertex++) {
          features[next + vertex] = Hash.of(features[previous + vertex], features[next + vertex]);
        }
      }
      return features;
    }
  }

  /** Counts vertex labels. */
  record VertexHistogram(Label label) implements Kernel {
    @Override
    public String id() {
      return "vh-" + label.id();
    }

    @Override
    public long[] features(LabelledSlice slice) {
      return new WeisfeilerLehman(label, 0).features(slice);
    }
  }

  /** Counts edge labels. Under a vertex label, an edge is labelled by both its ends. */
  record EdgeHistogram(Label label) implements Kernel {
    @Override
    public String id() {
      return "eh-" + label.id();
    }

    @Override
    public long[] features(LabelledSlice slice) {
      long[] labels = slice.labels();
      long[] features = new long[slice.edgeSources().length];
      Arrays.setAll(
          features,
          edge ->
              label.ofEdge(labels[slice.edgeSources()[edge]], labels[slice.edgeTargets()[edge]]));
      return features;
    }
  }
}
