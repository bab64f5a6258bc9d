package reprise.trace;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import reprise.storage.DamagedFileException;

/**
 * Merges a rank's streams by their numbers, and checks every reference so that listeners need not.
 */
final class RankReader implements Cursor {
  private static final int RECENT = 64;

  private final RankListener listener;

  // The numbers of the records that defined each communicator, send and post, ascending.
  private final LongArrayList communicatorRecords = LongArrayList.from(0, 1);
  private final LongArrayList sendRecords = new LongArrayList();
  private final LongArrayList postRecords = new LongArrayList();

  private final IntArrayList peersOfCommunicator;
  private final IntArrayList communicatorOfPost = new IntArrayList();

  private final List<StreamDecoder> streams;
  private StreamDecoder stream;
  private int communicator;
  private int post;
  private boolean hasThreads;
  private int sites;

  RankReader(int worldSize, List<StreamDecoder> streams, RankListener listener) {
    this.streams = streams;
    stream = streams.get(0);
    this.listener = listener;
    peersOfCommunicator = IntArrayList.from(worldSize, 1);
  }

  /** Returns false if it stopped at a number that no stream has. */
  boolean merge() throws DamagedFileException {
    var waiting = new PriorityQueue<StreamDecoder>(Comparator.comparingLong(next -> next.number));
    for (StreamDecoder each : streams) {
      if (each.advance()) {
        waiting.add(each);
      }
    }
    hasThreads = streams.size() > 1;
    long expected = 1;
    for (StreamDecoder next = waiting.poll(); next != null; next = waiting.poll()) {
      if (next.number != expected) {
        return false;
      }
      stream = next;
      boolean hasMore;
      do {
        deliver(next);
        hasMore = next.advance();
        expected++;
      } while (hasMore && next.number == expected);
      if (hasMore) {
        waiting.add(next);
      }
    }
    return true;
  }

  private void deliver(StreamDecoder at) throws DamagedFileException {
    switch (at.note) {
      case StreamDecoder.COMMUNICATOR -> {
        listener.communicator(
            at.referred < 0 ? -1 : find(communicatorRecords, at.referred, at),
            at.members,
            at.remote);
        communicatorRecords.add(at.number);
        peersOfCommunicator.add(at.remote.length > 0 ? at.remote.length : at.members.length);
      }
      case StreamDecoder.RESOLVED -> {
        int resolved = find(postRecords, at.referred, at);
        listener.resolved(
            resolved,
            at.in.inRange(at.peer, 0, peersOfCommunicator.get(communicatorOfPost.get(resolved))),
            at.resolvedTag);
      }
      case StreamDecoder.SEND_CANCELLED ->
          listener.sendCancelled(find(sendRecords, at.referred, at));
      case StreamDecoder.POST_CANCELLED ->
          listener.postCancelled(find(postRecords, at.referred, at));
      default -> deliverOperation(at);
    }
  }

  private void deliverOperation(StreamDecoder at) throws DamagedFileException {
    if (at.state.number < 0) {
      at.state.number = sites++;
    }
    if (at.operation.hasEnvelope()) {
      communicator =
          at.state.communicator == 0 ? 0 : find(communicatorRecords, at.state.communicator, at);
      boolean namesPeer = at.operation == Operation.SEND || at.operation == Operation.RECEIVED;
      at.in.inRange(at.peer, namesPeer ? 0 : WILDCARD, peersOfCommunicator.get(communicator));
    }
    switch (at.operation) {
      case SEND -> sendRecords.add(at.number);
      case POST -> {
        postRecords.add(at.number);
        communicatorOfPost.add(communicator);
      }
      case RECEIVED -> post = find(postRecords, at.referred, at);
      default -> {}
    }
    listener.operation(this);
  }

  /** Most references are to recent records, so the search starts at the end. */
  private static int find(LongArrayList records, long number, StreamDecoder at)
      throws DamagedFileException {
    int recent = Math.max(0, records.size() - RECENT);
    for (int index = records.size() - 1; index >= recent; index--) {
      if (records.buffer[index] == number) {
        return index;
      }
    }
    int index = Arrays.binarySearch(records.buffer, 0, recent, number);
    if (index < 0) {
      throw at.in.damaged("a record refers to one that is not there");
    }
    return index;
  }

  @Override
  public Operation operation() {
    return stream.operation;
  }

  @Override
  public CallSite site() {
    return stream.state.site;
  }

  @Override
  public int siteNumber() {
    return stream.state.number;
  }

  @Override
  public boolean startsCall() {
    return stream.startsCall;
  }

  @Override
  public long thread() {
    return stream.thread;
  }

  @Override
  public boolean hasThreads() {
    return hasThreads;
  }

  @Override
  public long start() {
    return stream.start;
  }

  @Override
  public long end() {
    return stream.end;
  }

  @Override
  public int communicator() {
    return communicator;
  }

  @Override
  public int peer() {
    return (int) stream.peer;
  }

  @Override
  public int tag() {
    return stream.state.tag;
  }

  @Override
  public long bytes() {
    return stream.state.bytes;
  }

  @Override
  public int post() {
    return post;
  }

  @Override
  public long key() {
    return stream.key;
  }
}
