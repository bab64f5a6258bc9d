package reprise.trace;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import reprise.storage.ByteReader;
import reprise.storage.DamagedFileException;

/** Decodes one stream, stopping at each numbered record. What those refer to is not its concern. */
final class StreamDecoder {
  static final int COMMUNICATOR = 0x60;
  static final int RESOLVED = 0x70;
  static final int SEND_CANCELLED = 0x80;
  static final int POST_CANCELLED = 0x90;

  private static final int MODULE = 0x10;
  private static final int SITE = 0x20;
  private static final int SKIP = 0x30;
  private static final int NEW_THREAD = 0x40;
  private static final int FOLDED = 0x50;

  private static final int OPERATION_BITS = 0x0F;
  private static final int SAME_CALL = 0x10;
  private static final int NEW_COMMUNICATOR = 0x20;
  private static final int NEW_TAG = 0x40;
  private static final int NEW_BYTES = 0x80;
  private static final Operation[] OPERATIONS = Operation.values();

  /** A site with the fields of its latest operation, which the next one may leave out. */
  static final class SiteState {
    final CallSite site;

    /** Given by the reader of the rank when it first meets the site. */
    int number = -1;

    long communicator;
    int tag;
    long bytes;

    SiteState(CallSite site) {
      this.site = site;
    }
  }

  final ByteReader in;
  final List<SiteState> sites = new ArrayList<>();

  // The record at which the stream stands. `note` is 0 for an operation.
  long number;
  int note;
  long thread;
  Operation operation = Operation.CALL;
  SiteState state = new SiteState(new CallSite("", List.of()));
  boolean startsCall;
  long start;
  long end;
  long peer;
  int resolvedTag;
  long referred;
  long key;
  int[] members = {};
  int[] remote = {};

  private final int worldSize;
  private final RankListener listener;
  private final List<String> modules = new ArrayList<>();

  StreamDecoder(ByteReader in, int stream, int worldSize, RankListener listener) {
    this.in = in;
    this.thread = (long) stream << Integer.SIZE;
    this.worldSize = worldSize;
    this.listener = listener;
  }

  /** Returns false at the end of the stream. */
  boolean advance() throws DamagedFileException {
    while (in.hasMore()) {
      int head = in.nextByte();
      note = (head & OPERATION_BITS) == 0 ? head : 0;
      if (head != 0 && note == 0) {
        number++;
        readOperation(head);
        return true;
      }
      if (note >= COMMUNICATOR) {
        number++;
        readNumberedNote();
        return true;
      }
      readOwnNote();
    }
    return false;
  }

  private void readOperation(int head) throws DamagedFileException {
    operation = OPERATIONS[in.inRange((head & OPERATION_BITS) - 1, 0, OPERATIONS.length)];
    startsCall = (head & SAME_CALL) == 0;
    if (startsCall) {
      state = sites.get(in.inRange(in.unsigned(), 0, sites.size()));
      start = end + in.signed();
      end = start + in.unsigned();
    }
    if (operation.hasEnvelope()) {
      state.communicator = (head & NEW_COMMUNICATOR) == 0 ? state.communicator : in.signed();
      peer = in.signed();
      state.tag = (head & NEW_TAG) == 0 ? state.tag : (int) in.signed();
      state.bytes = (head & NEW_BYTES) == 0 ? state.bytes : in.signed();
    }
    if (operation == Operation.RECEIVED) {
      referred = number - in.signed();
    } else if (operation == Operation.MISSED || operation == Operation.ANSWERED) {
      key = in.signed();
    }
  }

  private void readNumberedNote() throws DamagedFileException {
    switch (note) {
      case COMMUNICATOR -> {
        referred = in.signed();
        members = readMembers();
        remote = readMembers();
      }
      case RESOLVED -> {
        referred = number - in.signed();
        peer = in.signed();
        resolvedTag = (int) in.signed();
      }
      case SEND_CANCELLED, POST_CANCELLED -> referred = number - in.signed();
      default -> throw in.damaged("there is no record of type " + note);
    }
  }

  private void readOwnNote() throws DamagedFileException {
    switch (note) {
      case MODULE -> modules.add(in.text());
      case SITE -> readSite();
      case SKIP -> number += in.signed();
      case NEW_THREAD -> thread++;
      case FOLDED -> readFolded();
      default -> throw in.damaged("there is no record of type " + note);
    }
  }

  private void readSite() throws DamagedFileException {
    List<CallSite.Frame> frames = new ArrayList<>();
    for (long left = in.signed(); left > 0; left--) {
      int module = in.inRange(in.signed(), -1, modules.size());
      frames.add(new CallSite.Frame(module < 0 ? "" : modules.get(module), in.signed()));
    }
    sites.add(new SiteState(new CallSite(in.text(), frames)));
  }

  /** Reason 0 is a failed poll, and the others are the gaps' reasons from 1. */
  private void readFolded() throws DamagedFileException {
    CallSite site = sites.get(in.inRange(in.signed(), 0, sites.size())).site;
    int reason = in.inRange(in.signed(), 0, Gap.Reason.FAILED_CALL.ordinal() + 2);
    long calls = in.signed();
    listener.folded(site, calls, in.signed());
    if (reason > 0) {
      listener.gap(new Gap(Gap.Reason.values()[reason - 1], Map.of(site.function(), calls)));
    }
  }

  private int[] readMembers() throws DamagedFileException {
    var ranks = new IntArrayList();
    for (long stretches = in.signed(); stretches > 0; stretches--) {
      long first = in.signed();
      long stride = in.signed();
      int count = in.inRange(in.signed(), 1, worldSize - ranks.size() + 1);
      for (int i = 0; i < count; i++) {
        ranks.add(in.inRange(first + i * stride, 0, worldSize));
      }
    }
    return ranks.toArray();
  }
}
