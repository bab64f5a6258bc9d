package reprise.seal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/**
 * Indexes who printed what, and keeps each printer's copy only where the log does not say the same.
 * recorder/printer.h explains the files.
 */
final class Printers {
  private static final String LENGTH_PREFIX = "length-";
  private static final String TAKEN = "taken";

  private final Usage usage;
  private final IndexWriter index;
  private final String folder;

  /** The names of the copies, each a stream and a printer. */
  private final List<String> copies = new ArrayList<>();

  Printers(Usage usage, IndexWriter index) {
    this.usage = usage;
    this.index = index;
    folder = usage.places.attempt() + "/printed";
  }

  /** With {@code hasOwnLog}, nobody but the one program wrote to stdout.log. */
  void indexAll(boolean hasOwnLog) throws IOException {
    boolean hasFolder = usage.entries.contains(folder);
    for (String file : hasFolder ? Names.entriesOf(folder) : List.<String>of()) {
      if (Names.last(file).startsWith(LENGTH_PREFIX)) {
        cutCopyToLengthIn(file);
      } else {
        copies.add(Names.last(file));
      }
    }
    List<String> taken = copiesOf(TAKEN);
    // An unseen printer may be any number of ranks.
    if (!hasUnseenPrinter(TAKEN)) {
      index.add("printers", TAKEN, String.valueOf(taken.size()));
      if (!hasUnseenPrinter("stdout")) {
        int ofScript = copies.contains("stdout.script") ? 1 : 0;
        int ranks = hasOwnLog ? 1 : copiesOf("stdout").size() - ofScript + taken.size();
        index.add("printers", "stdout", String.valueOf(ranks));
      }
    }
    indexStream("stdout", hasOwnLog);
    indexStream("stderr", false);
    remove(taken);
    remove(copiesOf("own"));
    if (hasFolder) {
      Names.remove(folder);
    }
  }

  private void cutCopyToLengthIn(String file) throws IOException {
    String copy = folder + "/" + Names.last(file).substring(LENGTH_PREFIX.length());
    byte[] length = Names.content(file);
    // A process may have been killed before it made the copy.
    if (length != null && length.length >= Long.BYTES && Names.exists(copy)) {
      try (FileChannel channel = FileChannel.open(Path.of(copy), StandardOpenOption.WRITE)) {
        channel.truncate(ByteBuffer.wrap(length).order(ByteOrder.nativeOrder()).getLong());
      }
    }
    Names.remove(file);
  }

  private List<String> copiesOf(String stream) {
    List<String> found = new ArrayList<>(copies);
    found.removeIf(copy -> !copy.startsWith(stream + "."));
    return found;
  }

  private boolean hasUnseenPrinter(String stream) {
    return usage.processes.isEmpty() || copies.contains(stream + ".unseen");
  }

  private void indexStream(String stream, boolean isOwnLog) {
    List<String> own = copiesOf(stream);
    long logged = Path.of(usage.places.attempt(), stream + ".log").toFile().length();
    boolean isAllByFirst =
        own.equals(List.of(stream + ".0"))
            && Path.of(folder, own.get(0)).toFile().length() == logged;
    // Launchers have little to say on standard output. If there is some, and no copy, a program has
    // made the system call by itself.
    boolean hasMissedSomething =
        hasUnseenPrinter(stream) || (stream.equals("stdout") && own.isEmpty() && logged > 0);
    if (isOwnLog || isAllByFirst) {
      index.add("printed", stream, "by-rank-0");
    } else if (!hasMissedSomething) {
      index.add("printed", stream, "apart");
      return;
    }
    remove(own);
  }

  private void remove(List<String> names) {
    for (String name : names) {
      Names.remove(folder + "/" + name);
    }
  }
}
