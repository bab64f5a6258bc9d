package reprise.graph;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import reprise.profile.ProfileTotals;
import reprise.profile.RankUse;
import reprise.trace.CallSite;
import reprise.trace.Cursor;
import reprise.trace.Gap;
import reprise.trace.Operation;
import reprise.trace.RankListener;
import reprise.trace.Symbols;

/** One rank's sends, posted receives and vertices, with everything that it learnt of them later. */
final class RankEvents implements RankListener {
  static final long UNRESOLVED = 0;

  static final Set<String> SYNCHRONISING =
      Set.of(
          "MPI_Barrier",
          "MPI_Allreduce",
          "MPI_Allgather",
          "MPI_Allgatherv",
          "MPI_Alltoall",
          "MPI_Alltoallv",
          "MPI_Alltoallw",
          "MPI_Reduce_scatter",
          "MPI_Reduce_scatter_block");

  private record SiteFacts(long functionHash, boolean isProfilersOwn, RankUse.Totals use) {}

  final ByteArrayList traits = new ByteArrayList();

  /** Empty unless the rank has threads. */
  final LongArrayList threads = new LongArrayList();

  /** For each vertex, a hash of the fields that verdicts compare. */
  final LongArrayList signatures = new LongArrayList();

  final BitSet cancelledVertices = new BitSet();
  final IntArrayList sendVertices = new IntArrayList();
  final LongArrayList sendChannels = new LongArrayList();

  /** For each post, the vertex at which it completed, or -1. */
  final IntArrayList postVertices = new IntArrayList();

  /** For each post, what it asked for and what it turned out to be. */
  final LongArrayList postWishes = new LongArrayList();

  final LongArrayList postChannels = new LongArrayList();
  final BitSet cancelledPosts = new BitSet();
  final List<Gap> gaps = new ArrayList<>();
  final EnvelopeRaces sendRaces = new EnvelopeRaces();
  final EnvelopeRaces postRaces = new EnvelopeRaces();
  final RankUse use = new RankUse();

  /** When MPI_Init returned, and when MPI_Finalize was called or the trace ends. */
  long initEnd;

  long finalizeStart;

  final int rank;
  private final int worldSize;
  private final Communicators communicators;
  private final IntArrayList postCommunicators = new IntArrayList();
  private final List<SiteFacts> sites = new ArrayList<>();
  private final Symbols symbols;
  private final ProfileTotals profile;
  private SiteFacts site = new SiteFacts(0, false, new RankUse.Totals());

  private long probeWish;
  private long probeFound = UNRESOLVED;
  private long probeFoundWithAnyTag = UNRESOLVED;

  RankEvents(
      int rank,
      int worldSize,
      Communicators communicators,
      Symbols symbols,
      ProfileTotals profile) {
    this.symbols = symbols;
    this.profile = profile;
    this.rank = rank;
    this.worldSize = worldSize;
    this.communicators = communicators;
    communicators.startRank(rank);
  }

  @Override
  public void operation(Cursor at) {
    if (at.siteNumber() == sites.size()) {
      sites.add(factsOf(at.site()));
    }
    site = sites.get(at.siteNumber());
    site.use().add(at);
    initEnd = at.operation() == Operation.INIT ? at.end() : initEnd;
    finalizeStart = at.start();
    switch (at.operation()) {
      case CALL, MISSED, ANSWERED -> {}
      case INIT -> addVertex(VertexKind.INIT.ordinal(), at, 0);
      case FINALIZE -> addVertex(VertexKind.FINALIZE.ordinal(), at, 0);
      case SEND -> send(at);
      case POST -> post(at);
      case RECEIVED -> received(at);
      case PROBE -> probeWish = incoming(at.communicator(), at.peer(), at.tag());
      case FOUND -> {
        probeFound = incoming(at.communicator(), at.peer(), at.tag());
        probeFoundWithAnyTag = incoming(at.communicator(), at.peer(), Cursor.WILDCARD);
      }
      case COLLECTIVE -> collective(at);
    }
  }

  private void send(Cursor at) {
    Communicators.Known communicator = communicators.get(at.communicator());
    long channel = channel(communicator, rank, communicator.peers()[at.peer()], at.tag());
    if (!site.isProfilersOwn()) {
      profile.addMessage(rank, communicator.peers()[at.peer()], at.bytes());
    }
    sendRaces.add(at);
    sendChannels.add(channel);
    sendVertices.add(traits.size());
    addVertex(VertexKind.SEND.ordinal(), at, channel + at.bytes());
  }

  private void post(Cursor at) {
    long wish = incoming(at.communicator(), at.peer(), at.tag());
    boolean isNamed = at.peer() != Cursor.WILDCARD && at.tag() != Cursor.WILDCARD;
    postChannels.add(isNamed ? wish : UNRESOLVED);
    postRaces.add(at);
    if (site.isProfilersOwn()) {
      cancelledPosts.set(postVertices.size());
    }
    // A receive that names what a probe just found is that probe's choice, wildcards included.
    if (wish == probeFound || wish == probeFoundWithAnyTag) {
      wish = probeWish;
      probeFound = UNRESOLVED;
      probeFoundWithAnyTag = UNRESOLVED;
    }
    postWishes.add(wish);
    postVertices.add(-1);
    postCommunicators.add(at.communicator());
  }

  private void received(Cursor at) {
    long channel = incoming(at.communicator(), at.peer(), at.tag());
    postChannels.set(at.post(), channel);
    postVertices.set(at.post(), traits.size());
    addVertex(VertexKind.RECEIVE.ordinal(), at, channel + at.bytes());
  }

  private void collective(Cursor at) {
    Communicators.Known communicator = communicators.get(at.communicator());
    String function = at.site().function();
    VertexKind kind = function.equals("MPI_Barrier") ? VertexKind.BARRIER : VertexKind.COLLECTIVE;
    boolean cuts = communicator.peers().length == worldSize && SYNCHRONISING.contains(function);
    addVertex(
        kind.ordinal() | (cuts ? EventGraph.WORLD_SYNCHRONISING : 0),
        at,
        Hash.of(communicator.identity(), at.peer(), at.bytes()));
  }

  /** What a profiler does for itself is left out, as if it had been cancelled. */
  private void addVertex(int trait, Cursor at, long envelope) {
    if (site.isProfilersOwn()
        && at.operation() != Operation.INIT
        && at.operation() != Operation.FINALIZE) {
      cancelledVertices.set(traits.size());
    }
    traits.add((byte) trait);
    if (at.hasThreads()) {
      threads.add(at.thread());
    }
    signatures.add(Hash.extend(site.functionHash(), envelope));
  }

  private SiteFacts factsOf(CallSite called) {
    boolean isProfilersOwn = symbols.isProfilersOwn(called);
    return new SiteFacts(
        Hash.of(called.function()),
        isProfilersOwn,
        isProfilersOwn ? new RankUse.Totals() : use.of(called.function()));
  }

  boolean isAtProfilersCall() {
    return site.isProfilersOwn();
  }

  long incoming(int communicatorNumber, int source, int tag) {
    Communicators.Known communicator = communicators.get(communicatorNumber);
    return channel(communicator, source < 0 ? source : communicator.peers()[source], rank, tag);
  }

  /** Messages on one channel cannot overtake each other. */
  private static long channel(Communicators.Known communicator, int source, int target, int tag) {
    return Hash.extend(Hash.extend(communicator.identity(), Hash.pack(source, target)), tag);
  }

  @Override
  public void communicator(int parent, int[] members, int[] remote) {
    communicators.define(parent, members, remote);
  }

  @Override
  public void folded(CallSite called, long calls, long nanoseconds) {
    factsOf(called).use().addCalls(calls, nanoseconds);
  }

  @Override
  public void resolved(int post, int source, int tag) {
    postChannels.set(post, incoming(postCommunicators.get(post), source, tag));
  }

  @Override
  public void sendCancelled(int send) {
    cancelledVertices.set(sendVertices.get(send));
  }

  @Override
  public void postCancelled(int post) {
    cancelledPosts.set(post);
  }

  @Override
  public void gap(Gap gap) {
    gaps.add(gap);
  }
}
