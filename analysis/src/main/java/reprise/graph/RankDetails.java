package reprise.graph;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import reprise.trace.CallSite;
import reprise.trace.Cursor;
import reprise.trace.Operation;
import reprise.trace.RankListener;

/**
 * Passes a rank's records on to its events, and notes what those leave out. Numbers are the rank's
 * own.
 */
final class RankDetails implements RankListener {
  private static final Set<String> FROM_ROOT = Set.of("MPI_Bcast", "MPI_Scatter", "MPI_Scatterv");
  private static final Set<String> TO_ROOT = Set.of("MPI_Reduce", "MPI_Gather", "MPI_Gatherv");

  /**
   * A receive or probe for any source. {@code post} is the receive's own, or the next after a
   * probe.
   */
  record Choice(
      int path,
      int position,
      long communicator,
      int tag,
      int post,
      boolean isProbe,
      int sender,
      long found) {}

  /** {@code found} is the channel that a probe found, and {@code post} then the next after it. */
  record Ask(
      int path,
      int position,
      long key,
      Timeline.Poll.Outcome outcome,
      boolean startsCall,
      int post,
      long found) {
    Ask finding(Timeline.Poll.Outcome what, int newPost, long channel) {
      return new Ask(path, position, key, what, startsCall, newPost, channel);
    }
  }

  final RankEvents events;

  // By vertex.
  final IntArrayList paths = new IntArrayList();
  final LongArrayList wallNanos = new LongArrayList();
  final LongArrayList communicators = new LongArrayList();
  final IntArrayList peers = new IntArrayList();
  final IntArrayList tags = new IntArrayList();
  final LongArrayList bytes = new LongArrayList();

  // By post.
  final IntArrayList postPaths = new IntArrayList();
  final IntArrayList postSenders = new IntArrayList();
  private final IntArrayList postCommunicators = new IntArrayList();

  final List<Choice> choices = new ArrayList<>();
  final List<Ask> asks = new ArrayList<>();

  /** Their entries are one too high, so that a cancelled vertex before them changes nothing. */
  final List<Timeline.Meeting> meetings = new ArrayList<>();

  boolean hasThreads;

  private final Communicators known;
  private final ToIntFunction<CallSite> resolver;
  private final IntArrayList pathOfSite = new IntArrayList();
  private final LongIntHashMap collectivesSoFar = new LongIntHashMap();
  private Operation previous = Operation.INIT;
  private int path;
  private boolean probesAnySource;
  private int probedTag;

  RankDetails(RankEvents events, Communicators known, ToIntFunction<CallSite> resolver) {
    this.events = events;
    this.known = known;
    this.resolver = resolver;
  }

  @Override
  public void operation(Cursor at) {
    events.operation(at);
    hasThreads = at.hasThreads();
    if (at.siteNumber() == pathOfSite.size()) {
      pathOfSite.add(resolver.applyAsInt(at.site()));
    }
    path = pathOfSite.get(at.siteNumber());
    boolean isAnswer = previous == Operation.ANSWERED && !at.startsCall();
    switch (at.operation()) {
      case CALL -> {}
      case INIT, FINALIZE ->
          addVertex(at.operation() == Operation.INIT ? at.end() : at.start(), 0, -1, 0, 0);
      case SEND -> addVertex(at, at.start());
      case POST -> post(at, isAnswer);
      case RECEIVED -> received(at, isAnswer);
      case PROBE -> {
        probesAnySource = at.peer() == Cursor.WILDCARD;
        probedTag = at.tag();
      }
      case FOUND -> found(at);
      case COLLECTIVE -> collective(at);
      case MISSED -> ask(at, Timeline.Poll.Outcome.MISSED);
      case ANSWERED -> ask(at, Timeline.Poll.Outcome.FOUND);
    }
    previous =
        at.operation() == Operation.PROBE && isAnswer
            ? previous
            : events.isAtProfilersCall() ? Operation.CALL : at.operation();
  }

  private void post(Cursor at, boolean isAnswer) {
    int post = postPaths.size();
    postPaths.add(path);
    postSenders.add(-1);
    postCommunicators.add(at.communicator());

    if (at.peer() == Cursor.WILDCARD && !events.isAtProfilersCall()) {
      choices.add(
          new Choice(
              path,
              paths.size(),
              known.get(at.communicator()).identity(),
              at.tag(),
              post,
              false,
              -1,
              0));
    }
    if (isAnswer) {
      answer(Timeline.Poll.Outcome.FOUND, post, RankEvents.UNRESOLVED);
    }
  }

  private void received(Cursor at, boolean isAnswer) {
    postSenders.set(at.post(), peerOf(at));
    if (isAnswer) {
      answer(Timeline.Poll.Outcome.RECEIVED, at.post(), RankEvents.UNRESOLVED);
    }
    addVertex(at, at.end());
  }

  private void found(Cursor at) {
    long channel = events.incoming(at.communicator(), at.peer(), at.tag());
    if (probesAnySource && !events.isAtProfilersCall()) {
      choices.add(
          new Choice(
              path,
              paths.size(),
              known.get(at.communicator()).identity(),
              probedTag,
              postPaths.size(),
              true,
              peerOf(at),
              channel));
    }
    if (previous == Operation.ANSWERED) {
      answer(Timeline.Poll.Outcome.FOUND, postPaths.size(), channel);
    }
  }

  private void ask(Cursor at, Timeline.Poll.Outcome outcome) {
    if (!events.isAtProfilersCall()) {
      asks.add(
          new Ask(
              path, paths.size(), at.key(), outcome, at.startsCall(), -1, RankEvents.UNRESOLVED));
    }
  }

  private void answer(Timeline.Poll.Outcome outcome, int post, long channel) {
    int last = asks.size() - 1;
    asks.set(last, asks.get(last).finding(outcome, post, channel));
  }

  /** On an intercommunicator, the root's own group names no root. */
  private void collective(Cursor at) {
    addVertex(at, at.start());
    long communicator = known.get(at.communicator()).identity();
    long id = Hash.of(communicator, collectivesSoFar.addTo(communicator, 1));
    String function = at.site().function();
    boolean mayBeRoot = at.peer() == Cursor.WILDCARD || peerOf(at) == events.rank;
    boolean fromRoot = FROM_ROOT.contains(function);
    boolean toRoot = TO_ROOT.contains(function);
    if (!events.isAtProfilersCall()) {
      meetings.add(
          new Timeline.Meeting(
              id,
              paths.size(),
              !fromRoot || mayBeRoot,
              !toRoot || mayBeRoot,
              RankEvents.SYNCHRONISING.contains(function)
                  || ((fromRoot || toRoot) && at.peer() != Cursor.WILDCARD)));
    }
  }

  private int peerOf(Cursor at) {
    return at.peer() == Cursor.WILDCARD ? -1 : known.get(at.communicator()).peers()[at.peer()];
  }

  private void addVertex(Cursor at, long nanos) {
    addVertex(nanos, known.get(at.communicator()).identity(), peerOf(at), at.tag(), at.bytes());
  }

  private void addVertex(long nanos, long communicator, int peer, int tag, long size) {
    paths.add(path);
    wallNanos.add(nanos - events.initEnd);
    communicators.add(communicator);
    peers.add(peer);
    tags.add(tag);
    bytes.add(size);
  }

  @Override
  public void communicator(int parent, int[] members, int[] remote) {
    events.communicator(parent, members, remote);
    meetings.add(new Timeline.Meeting(known.newest().identity(), paths.size(), true, true, false));
  }

  @Override
  public void resolved(int post, int source, int tag) {
    events.resolved(post, source, tag);
    postSenders.set(post, known.get(postCommunicators.get(post)).peers()[source]);
  }

  @Override
  public void sendCancelled(int send) {
    events.sendCancelled(send);
  }

  @Override
  public void postCancelled(int post) {
    events.postCancelled(post);
  }
}
