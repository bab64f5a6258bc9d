package reprise.graph;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A random execution under a model of MPI's own queues, so that its true matches and Lamport times
 * are known. Messages are delayed, receives complete out of order, and some of each are cancelled.
 */
public final class SimulatedRun {
  /** A vertex: its rank, and its place among the rank's vertices. */
  public static final class Event {
    public final int rank;
    public final VertexKind kind;
    public Event sender;

    Event(int rank, VertexKind kind) {
      this.rank = rank;
      this.kind = kind;
    }
  }

  private record Message(Event send, int number, int communicator, int to, int tag) {}

  private static final class Post {
    int number;
    int communicator;
    int from;
    int tag;
    Message matched;

    boolean takes(Message message) {
      return matched == null
          && communicator == message.communicator
          && (from < 0 || from == message.send.rank)
          && (tag < 0 || tag == message.tag);
    }
  }

  public final TraceScript trace;

  /** All vertices in the order in which they happened. */
  public final List<Event> events = new ArrayList<>();

  private final Random random;
  private final int size;

  /** World ranks of the world, and of two communicators with the same shuffled members. */
  private final List<List<Integer>> members = new ArrayList<>();

  private final int[][] ownNumbers;
  private final List<Message> inFlight = new ArrayList<>();
  private final List<Message> unexpected = new ArrayList<>();
  private final List<List<Post>> posts = new ArrayList<>();

  public SimulatedRun(long seed, int size, int steps) {
    this.size = size;
    random = new Random(seed);
    trace = new TraceScript(size);
    ownNumbers = new int[size][3];
    defineCommunicators();
    everywhere(VertexKind.INIT);
    for (int step = 0; step < steps; step++) {
      step(random.nextInt(size));
    }
    for (int rank = 0; rank < size; rank++) {
      for (Post post : List.copyOf(posts.get(rank))) {
        settle(rank, post);
      }
    }
    everywhere(VertexKind.FINALIZE);
  }

  private void defineCommunicators() {
    List<Integer> world = IntStream.range(0, size).boxed().toList();
    List<Integer> shuffled = new ArrayList<>(world);
    Collections.shuffle(shuffled, random);
    members.addAll(List.of(world, shuffled, shuffled));
    for (int rank : world) {
      posts.add(new ArrayList<>());
      for (int communicator = 1; communicator < 3; communicator++) {
        // Communicators of its own make each rank number the shared ones differently.
        if (random.nextBoolean() && size > 1) {
          trace.rank(rank).communicator(0, rank);
        }
        ownNumbers[rank][communicator] =
            trace
                .rank(rank)
                .communicator(0, shuffled.stream().mapToInt(Integer::intValue).toArray());
      }
    }
  }

  private void step(int rank) {
    int choice = random.nextInt(100);
    if (choice < 25) {
      send(rank, random.nextInt(3), random.nextInt(size), random.nextInt(2));
    } else if (choice < 50) {
      post(rank);
    } else if (choice < 75 && !inFlight.isEmpty()) {
      deliver(inFlight.get(random.nextInt(inFlight.size())));
    } else if (choice < 94 && !posts.get(rank).isEmpty()) {
      Post post = posts.get(rank).get(random.nextInt(posts.get(rank).size()));
      if (post.matched != null || random.nextInt(5) == 0) {
        settle(rank, post);
      }
    } else if (choice < 96 && !inFlight.isEmpty()) {
      Message cancelled = inFlight.remove(random.nextInt(inFlight.size()));
      trace.rank(cancelled.send.rank).cancel(cancelled.number);
      events.remove(cancelled.send);
    } else if (choice >= 96) {
      trace.barrier();
      everywhere(VertexKind.BARRIER);
    }
  }

  private void send(int rank, int communicator, int to, int tag) {
    int number =
        trace
            .rank(rank)
            .send(ownNumbers[rank][communicator], members.get(communicator).indexOf(to), tag, 4);
    inFlight.add(new Message(add(rank, VertexKind.SEND), number, communicator, to, tag));
  }

  private void post(int rank) {
    var post = new Post();
    post.communicator = random.nextInt(3);
    post.from = random.nextBoolean() ? TraceScript.ANY : random.nextInt(size);
    post.tag = random.nextInt(3) - 1;
    post.number =
        trace
            .rank(rank)
            .post(
                ownNumbers[rank][post.communicator],
                members.get(post.communicator).indexOf(post.from),
                post.tag);
    post.matched =
        unexpected.stream()
            .filter(message -> message.to == rank && post.takes(message))
            .findFirst()
            .orElse(null);
    unexpected.remove(post.matched);
    posts.get(rank).add(post);
  }

  /** Messages between two ranks do not overtake, so the oldest on the chosen one's way arrives. */
  private void deliver(Message chosen) {
    Message oldest =
        inFlight.stream()
            .filter(message -> message.send.rank == chosen.send.rank && message.to == chosen.to)
            .findFirst()
            .orElseThrow();
    inFlight.remove(oldest);
    posts.get(oldest.to).stream()
        .filter(post -> post.takes(oldest))
        .findFirst()
        .ifPresentOrElse(post -> post.matched = oldest, () -> unexpected.add(oldest));
  }

  private void settle(int rank, Post post) {
    posts.get(rank).remove(post);
    if (post.matched == null) {
      trace.rank(rank).cancel(post.number);
      return;
    }
    int from = members.get(post.communicator).indexOf(post.matched.send.rank);
    if (random.nextInt(8) == 0) {
      trace.rank(rank).resolve(post.number, from, post.matched.tag);
    } else {
      trace
          .rank(rank)
          .complete(post.number, ownNumbers[rank][post.communicator], from, post.matched.tag);
      add(rank, VertexKind.RECEIVE).sender = post.matched.send;
    }
  }

  private void everywhere(VertexKind kind) {
    IntStream.range(0, size).forEach(rank -> add(rank, kind));
  }

  private Event add(int rank, VertexKind kind) {
    var event = new Event(rank, kind);
    events.add(event);
    return event;
  }

  public List<Event> ofRank(int rank) {
    return events.stream().filter(event -> event.rank == rank).toList();
  }

  /** The vertices as the graph numbers them. */
  public List<Event> inGraphOrder() {
    return IntStream.range(0, size).boxed().flatMap(rank -> ofRank(rank).stream()).toList();
  }

  public Map<Event, Long> lamportTimes() {
    Map<Event, Long> times = new HashMap<>();
    long[] clocks = new long[size];
    for (Event event : events) {
      long time =
          Math.max(clocks[event.rank], event.sender == null ? 0 : times.get(event.sender) + 1);
      times.put(event, time);
      clocks[event.rank] = time + 1;
    }
    return times;
  }
}
