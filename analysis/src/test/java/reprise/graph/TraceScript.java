package reprise.graph;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import reprise.storage.ByteWriter;
import reprise.storage.Parallel;
import reprise.trace.Gap;

/** Writes traces by hand, from docs/formats.md and independently of the C tracer. */
public final class TraceScript {
  public static final int ANY = -1;

  private final List<Rank> ranks;

  public TraceScript(int size) {
    ranks = Stream.generate(Rank::new).limit(size).toList();
  }

  public Rank rank(int rank) {
    return ranks.get(rank);
  }

  public TraceScript barrier() {
    return everywhere("MPI_Barrier");
  }

  public TraceScript everywhere(String collective) {
    ranks.forEach(rank -> rank.collective(collective, 0, 0));
    return this;
  }

  /** One message on the world, received by name. */
  public TraceScript message(int from, int to) {
    rank(from).send(0, to, 0, 4);
    rank(to).receive(from, from);
    return this;
  }

  /** Finalizes every rank. The sections go in descending order, as any order is allowed. */
  public byte[] bytes() {
    var file = new ByteArrayOutputStream();
    for (int rank = ranks.size() - 1; rank >= 0; rank--) {
      rank(rank).call(3, "MPI_Finalize");
      byte[] body = rank(rank).out.toArray();
      ByteBuffer header = ByteBuffer.allocate(48).order(ByteOrder.LITTLE_ENDIAN);
      header.put("RPRTRACE".getBytes(US_ASCII)).putShort((short) 1).putShort(rank(rank).state);
      header.putInt(rank).putInt(ranks.size()).putInt(0).putLong(body.length).putLong(0).putLong(0);
      var crc = new CRC32();
      crc.update(body);
      crc.update(header.array());
      file.writeBytes(header.putInt(20, (int) crc.getValue()).array());
      file.writeBytes(body);
    }
    return file.toByteArray();
  }

  public RunGraph build() {
    return read(GraphBuilder::build);
  }

  public Timeline timeline() {
    return read(GraphBuilder::timeline);
  }

  private <T> T read(Parallel.Work<Path, T> reader) {
    try {
      Path file = Files.write(Files.createTempFile("trace", ".bin"), bytes());
      try {
        return reader.apply(file);
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static final class Rank {
    private final ByteWriter out = new ByteWriter();
    private final List<String> sites = new ArrayList<>();
    private int number;
    private short state = 1;

    Rank() {
      call(2, "MPI_Init");
    }

    public int communicator(int parent, int... members) {
      note(0x60, parent, members.length);
      Arrays.stream(members).forEach(member -> LongStream.of(member, 0, 1).forEach(out::signed));
      out.signed(0);
      return ++number;
    }

    public int send(int communicator, int to, int tag, long bytes) {
      envelope(4, "MPI_Isend", communicator, to, tag, bytes);
      return number;
    }

    public int post(int communicator, int from, int tag) {
      envelope(5, "MPI_Irecv", communicator, from, tag, 0);
      return number;
    }

    public void complete(int post, int communicator, int from, int tag) {
      envelope(6, "MPI_Wait", communicator, from, tag, 4);
      out.signed(number - post);
    }

    /** Posts and completes on the world, with tag 0. */
    public void receive(int wanted, int got) {
      complete(post(0, wanted, 0), 0, got, 0);
    }

    public void probe(int wanted, int found) {
      envelope(7, "MPI_Probe", 0, wanted, 0, 0);
      envelope(8, "MPI_Probe", 0, found, 0, 4);
    }

    public void collective(String function, int communicator, long bytes) {
      envelope(9, function, communicator, ANY, 0, bytes);
    }

    public void resolve(int post, int from, int tag) {
      note(0x70, ++number - post, from, tag);
    }

    public void cancelSend(int send) {
      note(0x80, ++number - send);
    }

    public void cancelPost(int post) {
      note(0x90, ++number - post);
    }

    public void gap(Gap.Reason reason) {
      if (reason == Gap.Reason.AT_SIZE_LIMIT) {
        state = 2;
      } else {
        note(0x50, 0, reason.ordinal() + 1, 3, 0);
      }
    }

    private void note(int head, long... numbers) {
      out.putByte(head);
      Arrays.stream(numbers).forEach(out::signed);
    }

    private void call(int head, String function) {
      if (!sites.contains(function)) {
        note(0x20, 0);
        out.text(function);
        sites.add(function);
      }
      number++;
      out.putByte(head);
      out.unsigned(sites.indexOf(function));
      out.signed(100);
      out.unsigned(50);
    }

    private void envelope(int operation, String function, long... fields) {
      call(operation | 0xE0, function);
      Arrays.stream(fields).forEach(out::signed);
    }
  }
}
