package reprise.trace;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.storage.ByteReader;
import reprise.storage.DamagedFileException;

/** Decodes one rank's records, and checks every reference so that listeners need not. */
final class RankDecoder implements Cursor {
  private static final int MODULE = 0x10;
  private static final int SITE = 0x20;
  private static final int COMMUNICATOR = 0x30;
  private static final int GAP = 0x40;
  private static final int POLLS = 0x50;
  private static final int RESOLVED = 0x60;
  private static final int SEND_CANCELLED = 0x70;
  private static final int POST_CANCELLED = 0x80;

  private static final int OPERATION_BITS = 0x0F;
  private static final int SAME_CALL = 0x10;
  private static final int NEW_COMMUNICATOR = 0x20;
  private static final int NEW_TAG = 0x40;
  private static final int NEW_BYTES = 0x80;

  private static final Operation[] OPERATIONS = Operation.values();

  /** A site with the fields of its latest operation, which the next one may leave out. */
  private static final class SiteState {
    final CallSite site;
    int communicator;
    int tag;
    long bytes;

    SiteState(CallSite site) {
      this.site = site;
    }
  }

  private final ByteReader in;
  private final int worldSize;
  private final RankListener listener;
  private final List<String> modules = new ArrayList<>();
  private final List<SiteState> sites = new ArrayList<>();
  private final IntArrayList communicatorSizes;
  private final IntArrayList communicatorOfPost = new IntArrayList();
  private int sends;

  private @Nullable SiteState current;
  private Operation operation = Operation.CALL;
  private long start;
  private long end;
  private int peer;
  private int post;

  RankDecoder(ByteReader in, int worldSize, RankListener listener) {
    this.in = in;
    this.worldSize = worldSize;
    this.listener = listener;
    this.communicatorSizes = IntArrayList.from(worldSize, 1);
  }

  void decode() throws DamagedFileException {
    while (in.hasMore()) {
      int head = in.nextByte();
      if ((head & OPERATION_BITS) == 0) {
        readNote(head);
      } else {
        readOperation(head);
      }
    }
  }

  private void readOperation(int head) throws DamagedFileException {
    operation = OPERATIONS[in.inRange((head & OPERATION_BITS) - 1, 0, OPERATIONS.length)];
    if ((head & SAME_CALL) == 0) {
      current = sites.get(in.inRange(in.unsigned(), 0, sites.size()));
      start = end + in.signed();
      end = start + in.unsigned();
    } else if (current == null) {
      throw in.damaged("an operation belongs to no call");
    }
    if (operation.ordinal() >= Operation.SEND.ordinal()) {
      readEnvelope(head, current);
    }
    switch (operation) {
      case SEND -> sends++;
      case POST -> communicatorOfPost.add(current.communicator);
      case RECEIVED -> post = earlier(communicatorOfPost.size());
      default -> {}
    }
    listener.operation(this);
  }

  private void readEnvelope(int head, SiteState state) throws DamagedFileException {
    if ((head & NEW_COMMUNICATOR) != 0) {
      state.communicator = number(0, communicatorSizes.size());
    }
    boolean namesPeer = operation == Operation.SEND || operation == Operation.RECEIVED;
    peer = number(namesPeer ? 0 : WILDCARD, communicatorSizes.get(state.communicator));
    if ((head & NEW_TAG) != 0) {
      state.tag = (int) in.signed();
    }
    if ((head & NEW_BYTES) != 0) {
      state.bytes = in.signed();
    }
  }

  private void readNote(int head) throws DamagedFileException {
    switch (head) {
      case MODULE -> modules.add(in.text());
      case SITE -> readSite();
      case COMMUNICATOR -> readCommunicator();
      case GAP -> {
        Gap.Reason[] reasons = Gap.Reason.values();
        listener.gap(new Gap(reasons[number(0, reasons.length)], in.text()));
      }
      case POLLS ->
          listener.failedPolls(sites.get(number(0, sites.size())).site, in.signed(), in.signed());
      case RESOLVED -> {
        int resolved = earlier(communicatorOfPost.size());
        int source = number(0, communicatorSizes.get(communicatorOfPost.get(resolved)));
        listener.resolved(resolved, source, (int) in.signed());
      }
      case SEND_CANCELLED -> listener.sendCancelled(earlier(sends));
      case POST_CANCELLED -> listener.postCancelled(earlier(communicatorOfPost.size()));
      default -> throw in.damaged("there is no record of type " + head);
    }
  }

  private void readSite() throws DamagedFileException {
    List<CallSite.Frame> frames = new ArrayList<>();
    for (long left = in.signed(); left > 0; left--) {
      int module = number(WILDCARD, modules.size());
      frames.add(new CallSite.Frame(module < 0 ? "" : modules.get(module), in.signed()));
    }
    sites.add(new SiteState(new CallSite(in.text(), frames)));
  }

  private void readCommunicator() throws DamagedFileException {
    int parent = number(WILDCARD, communicatorSizes.size());
    var members = new IntArrayList();
    for (long stretches = in.signed(); stretches > 0; stretches--) {
      long first = in.signed();
      long stride = in.signed();
      int count = number(1, worldSize - members.size() + 1);
      for (int i = 0; i < count; i++) {
        members.add(in.inRange(first + i * stride, 0, worldSize));
      }
    }
    communicatorSizes.add(members.size());
    listener.communicator(parent, members.toArray());
  }

  /** Reads a reference that counts back from the latest of {@code soFar} sends or posts. */
  private int earlier(int soFar) throws DamagedFileException {
    return soFar - 1 - number(0, soFar);
  }

  private int number(int from, int to) throws DamagedFileException {
    return in.inRange(in.signed(), from, to);
  }

  @Override
  public Operation operation() {
    return operation;
  }

  @Override
  public CallSite site() {
    return requireNonNull(current).site;
  }

  @Override
  public long start() {
    return start;
  }

  @Override
  public long end() {
    return end;
  }

  @Override
  public int communicator() {
    return requireNonNull(current).communicator;
  }

  @Override
  public int peer() {
    return peer;
  }

  @Override
  public int tag() {
    return requireNonNull(current).tag;
  }

  @Override
  public long bytes() {
    return requireNonNull(current).bytes;
  }

  @Override
  public int post() {
    return post;
  }
}
