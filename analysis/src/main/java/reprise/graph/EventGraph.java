package reprise.graph;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.stream.IntStream;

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

  private static final int BITS_OF_A_BLOCK = 6;

  /** What decides how a graph is sliced. Only world-wide calls count, as far as all ranks came. */
  public record Outline(int ranks, int barriers, int synchronisations) {}

  final int[] rankStarts;
  final byte[] traits;
  final int[] linkSources;
  final int[] linkTargets;

  /** The times that a GraphML file gave; empty where they follow from the graph. */
  final long[] givenTimes;

  /** The rank of every 64th vertex. */
  private final int[] rankOfBlock;

  EventGraph(
      int[] rankStarts, byte[] traits, int[] linkSources, int[] linkTargets, long[] givenTimes) {
    this.rankStarts = rankStarts;
    this.traits = traits;
    this.linkSources = linkSources;
    this.linkTargets = linkTargets;
    this.givenTimes = givenTimes;
    rankOfBlock = new int[(traits.length >> BITS_OF_A_BLOCK) + 1];
    for (int block = 1; block << BITS_OF_A_BLOCK < traits.length; block++) {
      rankOfBlock[block] = rankFrom(rankOfBlock[block - 1], block << BITS_OF_A_BLOCK);
    }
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
    int links = 0;
    for (int send : sendOfVertex) {
      links += send < 0 ? 0 : 1;
    }
    int[] sources = new int[links];
    int[] targets = new int[links];
    for (int vertex = 0, link = 0; link < links; vertex++) {
      sources[link] = sendOfVertex[vertex];
      targets[link] = vertex;
      link += sendOfVertex[vertex] < 0 ? 0 : 1;
    }
    return new EventGraph(rankStarts, traits, sources, targets, new long[0]);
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
    return rankFrom(rankOfBlock[vertex >> BITS_OF_A_BLOCK], vertex);
  }

  private int rankFrom(int earlierRank, int vertex) {
    int rank = earlierRank;
    while (rankStarts[rank + 1] <= vertex) {
      rank++;
    }
    return rank;
  }

  /** The rank's world-wide synchronising calls, or only its barriers among them. */
  public int[] cutsOf(int rank, boolean barriersOnly) {
    var cuts = new IntArrayList();
    for (int vertex = firstVertex(rank); vertex < endVertex(rank); vertex++) {
      if (synchronisesWorld(vertex) && (!barriersOnly || kind(vertex) == VertexKind.BARRIER)) {
        cuts.add(vertex);
      }
    }
    return cuts.toArray();
  }

  public Outline outline() {
    return new Outline(ranks(), fewestCuts(true), fewestCuts(false));
  }

  private int fewestCuts(boolean barriersOnly) {
    return IntStream.range(0, ranks())
        .map(rank -> cutsOf(rank, barriersOnly).length)
        .min()
        .orElse(0);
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
    return Sorted.firstAtLeast(0, links(), this::target, vertex);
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
}
