package reprise.seal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import reprise.directory.ResultsDirectory;
import reprise.files.Fingerprint;
import reprise.files.Folders;
import reprise.files.RawNames;
import reprise.process.Processes;
import reprise.reuse.Digests;
import reprise.scheduler.Commands;

/**
 * The SHA-256 of what runs read and write. A results directory remembers that of each input by the
 * file's inode, size and times, so that a large one is read once for all runs and cells.
 */
public final class FileDigests {
  /**
   * The runner has no optimising compiler, without which Java hashes several times slower than
   * sha256sum. From this size on, that outweighs starting a process.
   */
  private static final long LARGE_BYTES = 1 << 20;

  private final Path list;
  private final Map<String, String> known;

  public FileDigests(Path results) throws IOException {
    list = results.resolve(ResultsDirectory.DIGESTS);
    known = new ConcurrentHashMap<>(Digests.listedIn(list));
  }

  /** Empty for a file that this user may not read. */
  public String ofInput(Path file) throws IOException {
    String stamp = Digests.stampOf(file);
    String digest = known.get(stamp);
    if (digest != null) {
      return digest;
    }
    if (!Files.isReadable(file)) {
      return "";
    }
    digest = of(file);
    if (Digests.stampOf(file).equals(stamp)) {
      known.put(stamp, digest);
      // Appends from two nodes can spoil a line, which is then not used.
      try (SeekableByteChannel out =
          Files.newByteChannel(
              list,
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
              Folders.PRIVATE_FILE)) {
        out.write(ByteBuffer.wrap(RawNames.encode(stamp + " " + digest + "\n")));
      }
    }
    return digest;
  }

  public static String of(Path file) throws IOException {
    boolean canBeNamed = file.toString().equals(RawNames.name(file));
    if (Files.size(file) < LARGE_BYTES || !canBeNamed) {
      return Fingerprint.sha256(file);
    }
    Commands.Reply sum =
        Processes.run(
            new Commands.Request(List.of("sha256sum"), file, unchanged -> {}, List.of()),
            Path.of("/"),
            Duration.ofDays(1));
    if (!sum.succeeded()) {
      throw new IOException(file + " cannot be read: " + sum.text());
    }
    return sum.out().substring(0, sum.out().indexOf(' '));
  }
}
