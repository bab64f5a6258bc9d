package reprise.graph;

import java.util.Arrays;

/**
 * One run's event graph. Vertices are numbered rank by rank in program order, and the edges of that
 * order are implied. The other edges, called links, are listed in the order of their targets.
 */
public final class EventGraph {
  static final int KIND_BITS = 0x07;

  /** A blocking collective of all ranks that none can leave before all have entered. */
  static final int WORLD_SYNCHRONISING = 0x08;

  /** No edge comes from the previous vertex: a rank starts here, or a GraphML file has none. */
  static final int NO_PROGRAM_EDGE = 0x10;

  final int[] rankStarts;
  final byte[] traits;
  final int[] linkSources;
  final int[] linkTargets;

  /** The times that a GraphML file gave; empty where they follow from the graph. */
  final long[] givenTimes;

  EventGraph(
      int[] rankStarts, byte[] traits, int[] linkSources, int[] linkTargets, long[] givenTimes) {
    this.rankStarts = rankStarts;
    this.traits = traits;
    this.linkSources = linkSources;
    this.linkTargets = linkTargets;
    this.givenTimes = givenTimes;
  }

  /** Takes the links in any order, each packed as (target, source). */
  static EventGraph of(int[] rankStarts, byte[] traits, long[] links, long[] givenTimes) {
    Arrays.sort(links);
    int[] sources = new int[links.length];
    int[] targets = new int[links.length];
    for (int i = 0; i < links.length; i++) {
      sources[i] = (int) links[i];
      targets[i] = (int) (links[i] >>> Integer.SIZE);
    }
    return new EventGraph(rankStarts, traits, sources, targets, givenTimes);
  }

  /** Takes the send that each vertex received, or -1. */
  static EventGraph ofReceives(int[] rankStarts, byte[] traits, int[] sendOfVertex) {
    int[] sources = new int[traits.length];
    int[] targets = new int[traits.length];
    int links = 0;
    for (int vertex = 0; vertex < traits.length; vertex++) {
      sources[links] = sendOfVertex[vertex];
      targets[links] = vertex;
      links += sendOfVertex[vertex] < 0 ? 0 : 1;
    }
    return new EventGraph(
        rankStarts,
        traits,
        Arrays.copyOf(sources, links),
        Arrays.copyOf(targets, links),
        new long[0]);
  }

  public int ranks() {
    return rankStarts.length - 1;
  }

  public int vertices() {
    return traits.length;
  }

  public int firstVertex(int rank) {
    return rankStarts[rank];
  }

  /** One past the rank's last vertex. */
  public int endVertex(int rank) {
    return rankStarts[rank + 1];
  }

  public int rankOf(int vertex) {
    return firstAtLeast(rankStarts, vertex + 1) - 1;
  }

  public VertexKind kind(int vertex) {
    return VertexKind.of(traits[vertex] & KIND_BITS);
  }

  public boolean synchronisesWorld(int vertex) {
    return (traits[vertex] & WORLD_SYNCHRONISING) != 0;
  }

  public boolean followsPrevious(int vertex) {
    return (traits[vertex] & NO_PROGRAM_EDGE) == 0;
  }

  public int links() {
    return linkTargets.length;
  }

  public int source(int link) {
    return linkSources[link];
  }

  public int target(int link) {
    return linkTargets[link];
  }

  /** The first link whose target is this vertex or a later one. */
  public int firstLinkTo(int vertex) {
    return firstAtLeast(linkTargets, vertex);
  }

  public long[] logicalTimes() {
    return givenTimes.length > 0 ? givenTimes : LogicalClock.times(this);
  }

  /** Equal for graphs that no kernel can tell apart. */
  long digest() {
    long digest = 0;
    for (int start : rankStarts) {
      digest = Hash.of(digest ^ start);
    }
    // Sums, since a chain of hashes would make each wait for the one before.
    for (int vertex = 0; vertex < traits.length; vertex++) {
      digest += Hash.of(Hash.pack(~traits[vertex], vertex));
    }
    for (int link = 0; link < links(); link++) {
      digest += Hash.of(Hash.pack(source(link), target(link)));
    }
    for (long time : givenTimes) {
      digest = Hash.of(digest ^ time);
    }
    return digest;
  }

  private static int firstAtLeast(int[] sorted, int value) {
    return Sorted.firstAtLeast(0, sorted.length, i -> sorted[i], value);
  }
}
