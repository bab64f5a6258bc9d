package reprise.source;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayDeque;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import reprise.graph.DetailedGraph;
import reprise.graph.EventGraph;
import reprise.graph.Sorted;
import reprise.graph.Timeline;
import reprise.graph.VertexKind;

/** What happened after what in one run, through messages and collectives. For one thread. */
final class Causality {
  /** A search takes a few steps on each rank in turn, since the answer is usually near. */
  private static final int STRIDE = 16;

  /**
   * Where differences reach each rank from others.
   *
   * @param from the first vertex that they reach; the rank's end if none
   * @param origin the differing vertex from which that one is reached
   */
  record Reach(int[] from, int[] origin) {}

  private final DetailedGraph details;
  private final EventGraph graph;
  private final int[] partners;
  private final int[] rankOf;
  private final List<Timeline.CollectivePart> collectiveParts;

  /** Ascending, like the collectiveParts. */
  private final int[] entries;

  private final Map<Long, List<Timeline.CollectivePart>> parties = new HashMap<>();

  Causality(Timeline timeline, int[] rankOf) {
    this.rankOf = rankOf;
    details = timeline.details();
    graph = timeline.graph();
    partners = timeline.events().partners();
    collectiveParts = timeline.collectiveParts();
    entries = collectiveParts.stream().mapToInt(Timeline.CollectivePart::entry).toArray();
    collectiveParts.forEach(
        part -> parties.computeIfAbsent(part.id(), unused -> new ArrayList<>()).add(part));
  }

  /** Whether a send could be made only after its receiver had come to {@code position}. */
  boolean isAfter(int send, int position) {
    return new Search(position).findsFrom(send);
  }

  /** Walks a send's past, until it meets a vertex at or after a position. */
  private final class Search {
    private final int position;
    private final IntIntHashMap latestOfRank = new IntIntHashMap();
    private final LongHashSet met = new LongHashSet();

    /** Stretches to walk, each as its start and its end. */
    private final IntArrayDeque stretches = new IntArrayDeque();

    private boolean isFound;

    Search(int position) {
      this.position = position;
    }

    boolean findsFrom(int send) {
      reach(send);
      while (!isFound && !stretches.isEmpty()) {
        int start = stretches.removeFirst();
        int end = stretches.removeFirst();
        int middle = Math.max(start, end - STRIDE);
        walk(middle, end);
        if (middle > start) {
          stretches.addLast(start, middle);
        }
      }
      return isFound;
    }

    private void walk(int start, int end) {
      for (int vertex = start; vertex < end; vertex++) {
        if (graph.kind(vertex) == VertexKind.RECEIVE && partners[vertex] >= 0) {
          reach(partners[vertex]);
        }
      }
      for (Timeline.CollectivePart own : partsIn(start, end)) {
        if (own.takes() && own.orders() && met.add(own.id())) {
          partyOf(own).stream()
              .filter(other -> other.gives() && other.orders())
              .forEach(other -> reach(other.entry()));
        }
      }
    }

    private void reach(int vertex) {
      int rank = rankOf[vertex];
      isFound |= rank == rankOf[position] && vertex >= position;
      int walked = latestOfRank.getOrDefault(rank, graph.firstVertex(rank));
      if (vertex > walked) {
        latestOfRank.put(rank, vertex);
        stretches.addLast(walked, vertex);
      }
    }
  }

  /**
   * Takes each rank's first differing vertex, or its end. Every collective counts as a link, and so
   * does the end of an MPI launch, since the next may read what it wrote.
   */
  Reach spread(int[] firstDiffering) {
    int[] ends = IntStream.range(0, graph.ranks()).map(graph::endVertex).toArray();
    var reach = new Reach(ends.clone(), new int[ends.length]);
    int[] walkedFrom = ends.clone();
    var met = new LongHashSet();
    int earliestLaunch = Integer.MAX_VALUE;
    var waiting = IntArrayDeque.from(IntStream.range(0, ends.length).toArray());
    while (!waiting.isEmpty()) {
      int rank = waiting.removeFirst();
      int start = Math.min(firstDiffering[rank], reach.from()[rank]);
      int end = walkedFrom[rank];
      int origin = start == reach.from()[rank] ? reach.origin()[rank] : start;
      walkedFrom[rank] = Math.min(start, end);
      IntConsumer infect =
          vertex -> {
            if (vertex < reach.from()[rankOf[vertex]]) {
              reach.from()[rankOf[vertex]] = vertex;
              reach.origin()[rankOf[vertex]] = origin;
              waiting.addLast(rankOf[vertex]);
            }
          };
      for (int vertex = start; vertex < end; vertex++) {
        if (graph.kind(vertex) == VertexKind.SEND && partners[vertex] >= 0) {
          infect.accept(partners[vertex]);
        }
      }
      if (start < end && details.path(start).launch() < earliestLaunch) {
        earliestLaunch = details.path(start).launch();
        firstVerticesAfter(earliestLaunch).forEach(infect);
      }
      for (Timeline.CollectivePart own : partsIn(start, Math.max(start, end))) {
        if (own.gives() && met.add(own.id())) {
          partyOf(own).stream()
              .filter(other -> other.takes() && other.entry() + 1 < ends[rankOf[other.entry()]])
              .forEach(other -> infect.accept(other.entry() + 1));
        }
      }
    }
    return reach;
  }

  /** For each rank that a later MPI launch has, its first vertex there. */
  private IntStream firstVerticesAfter(int launch) {
    return IntStream.range(0, graph.ranks())
        .flatMap(
            rank -> {
              int end = graph.endVertex(rank);
              int first =
                  Sorted.firstAtLeast(
                      graph.firstVertex(rank),
                      end,
                      vertex -> details.path(vertex).launch(),
                      launch + 1);
              return first < end ? IntStream.of(first) : IntStream.empty();
            });
  }

  private List<Timeline.CollectivePart> partyOf(Timeline.CollectivePart part) {
    return requireNonNull(parties.get(part.id()));
  }

  private List<Timeline.CollectivePart> partsIn(int start, int end) {
    return collectiveParts.subList(
        Sorted.firstAtLeast(0, entries.length, i -> entries[i], start),
        Sorted.firstAtLeast(0, entries.length, i -> entries[i], end));
  }
}
