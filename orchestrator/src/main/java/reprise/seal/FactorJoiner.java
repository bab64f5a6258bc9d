package reprise.seal;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import reprise.factor.Channel;
import reprise.factor.Factor;
import reprise.factor.FactorRecord;
import reprise.files.Bundled;
import reprise.files.ByteWriter;
import reprise.files.Folders;

/**
 * Joins what each process took from outside into the run's one record. recorder/factor_format.h
 * describes the processes' files, and docs/formats.md the record.
 */
final class FactorJoiner {
  private static final int FORMAT = 1;
  private static final int HEAD_OF_PROCESS = 8;
  private static final int HEAD_OF_CHUNK = 40;

  /** Each has the factor, the nature and the unit as its groups. */
  private static final List<MatchResult> CHANNELS =
      Pattern.compile("(?m)^CHANNEL\\(\\w+, (\\w+), (\\w+), (\\d+)\\)")
          .matcher(Bundled.text("recorder/factors/channels.def"))
          .results()
          .toList();

  /** A piece of a stream. Its count and last value cover the stream's earlier chunks too. */
  private record Chunk(long key, int channel, long count, long last, long start, int size) {}

  private static final Comparator<Chunk> BY_STREAM =
      Comparator.<Chunk, Long>comparing(Chunk::key, Long::compareUnsigned)
          .thenComparingInt(Chunk::channel);

  private FactorJoiner() {}

  static void join(String attempt) throws IOException {
    Path taken = Path.of(attempt, Sealer.TAKEN_FOLDER);
    // Random bytes may be someone's key.
    try (var out =
        new BufferedOutputStream(
            Channels.newOutputStream(
                Files.newByteChannel(
                    Path.of(attempt, FactorRecord.FILE),
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                    Folders.PRIVATE_FILE)))) {
      out.write("RPRF".getBytes(StandardCharsets.US_ASCII));
      out.write(FORMAT);
      for (String name : Folders.names(taken)) {
        try (FileChannel file = FileChannel.open(taken.resolve(name))) {
          if (!name.endsWith(".starts") && file.size() >= HEAD_OF_PROCESS) {
            writeProcess(name, file, out);
          }
        }
      }
      // No name is empty, so this shows that the file is whole.
      out.write(0);
    }
    Folders.delete(taken);
    Files.deleteIfExists(Path.of(attempt, Sealer.HELD_FOLDER));
  }

  private static ByteBuffer read(FileChannel file, long at, int size) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    while (bytes.hasRemaining()) {
      if (file.read(bytes, at + bytes.position()) < 0) {
        throw new IOException("a record of factors was cut short");
      }
    }
    return bytes.flip();
  }

  /** A process may have been killed at any point. */
  private static Map<Chunk, List<Chunk>> streamsIn(FileChannel file) throws IOException {
    Map<Chunk, List<Chunk>> streams = new TreeMap<>(BY_STREAM);
    long size = file.size();
    for (long at = HEAD_OF_PROCESS; at + HEAD_OF_CHUNK <= size; ) {
      ByteBuffer head = read(file, at, HEAD_OF_CHUNK);
      int room = head.getInt();
      int used = head.getInt();
      var chunk =
          new Chunk(
              head.getLong(),
              (int) head.getLong(),
              head.getLong(),
              head.getLong(),
              at + HEAD_OF_CHUNK,
              used);
      at = chunk.start() + room;
      if (room <= 0
          || at > size
          || Integer.compareUnsigned(used, room) > 0
          || Integer.compareUnsigned(chunk.channel(), CHANNELS.size()) >= 0) {
        break;
      }
      if (used > 0) {
        streams.computeIfAbsent(chunk, first -> new ArrayList<>()).add(chunk);
      }
    }
    return streams;
  }

  private static void writeProcess(String name, FileChannel file, OutputStream out)
      throws IOException {
    Map<Chunk, List<Chunk>> streams = streamsIn(file);
    ByteBuffer flagsAndId = read(file, 0, HEAD_OF_PROCESS);
    var head = new ByteWriter();
    head.text(name);
    head.unsigned(flagsAndId.getInt());
    head.unsigned(flagsAndId.getInt());
    head.unsigned(streams.size());
    out.write(head.toArray());
    for (List<Chunk> chunks : streams.values()) {
      out.write(headOf(chunks));
      for (Chunk chunk : chunks) {
        out.write(read(file, chunk.start(), chunk.size()).array());
      }
    }
  }

  private static byte[] headOf(List<Chunk> stream) {
    Chunk last = stream.get(stream.size() - 1);
    MatchResult channel = CHANNELS.get(last.channel());
    var head = new ByteWriter();
    head.unsigned(last.key());
    head.unsigned(last.channel());
    head.unsigned(Factor.RECORDED.indexOf(Factor.valueOf(channel.group(1))));
    head.unsigned(Channel.Nature.valueOf(channel.group(2)).ordinal());
    head.unsigned(Long.parseLong(channel.group(3)));
    head.unsigned(last.count());
    head.signed(last.last());
    head.unsigned(stream.stream().mapToLong(Chunk::size).sum());
    return head.toArray();
  }
}
