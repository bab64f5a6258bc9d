package reprise.seal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import reprise.files.RawNames;

/** Writes a run's output.index, whose entries docs/formats.md describes. */
final class IndexWriter {
  private static final int FORMAT = 1;

  private final StringBuilder text = new StringBuilder().append(FORMAT).append('\0');

  void add(String kind, String subject, String value) {
    text.append(kind).append('\0').append(subject).append('\0').append(value).append('\0');
  }

  void finish(String attempt) throws IOException {
    add("end", "", "");
    Files.write(Path.of(attempt, "output.index"), RawNames.encode(text.toString()));
  }
}
