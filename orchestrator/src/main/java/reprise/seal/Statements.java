package reprise.seal;

import java.io.IOException;
import java.nio.file.attribute.FileTime;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import reprise.directory.ResultsDirectory;
import reprise.files.RawNames;
import reprise.process.ThisHost;
import reprise.reuse.ReadRecord.Fact;
import reprise.reuse.ReadRecord.Kind;
import reprise.seal.CellRecord.Statement;

/** What one run says of its inputs. A later statement replaces one about the same thing. */
final class Statements {
  private static final FileTime UNRECORDED = FileTime.fromMillis(0);

  private final CellRecord record;
  private final FileDigests digests;
  private final Map<String, Statement> byKey = new LinkedHashMap<>();

  Statements(CellRecord record, FileDigests digests) {
    this.record = record;
    this.digests = digests;
  }

  void add(Kind kind, String subject) {
    add(kind, subject, "");
  }

  void add(Kind kind, String subject, String value) {
    add(kind, subject, value, false);
  }

  private void add(Kind kind, String subject, String value, boolean isUnsure) {
    var fact = new Fact(kind, subject, value, ThisHost.NAME, UNRECORDED);
    byKey.put(fact.key(), new Statement(fact, isUnsure));
  }

  /** What a file or folder holds now, and whether that is what the run has read. */
  void addContent(Kind kind, String name, String path, boolean isAsRead) throws IOException {
    if (record.isWritten(name)) {
      return;
    }
    FileStatus now = FileStatus.of(path);
    if (now == null) {
      add(Kind.ABSENT, name, "", !isAsRead);
    } else if (now.isFolder()) {
      add(Kind.FOLDER, name, namesIn(path), !isAsRead);
    } else {
      add(kind, name, digests.ofInput(RawNames.path(path)), !isAsRead);
    }
  }

  private static String namesIn(String folder) {
    var names = new StringBuilder();
    for (String entry : Names.entriesOf(folder)) {
      String name = Names.last(entry);
      if (!name.startsWith(".")
          && !name.equals("__pycache__")
          && !Names.exists(entry + "/" + ResultsDirectory.MARKER)) {
        names.append(name).append('/');
      }
    }
    return names.toString();
  }

  boolean hasStateOf(String path) {
    return byKey.containsKey(Fact.keyOfState(path));
  }

  Collection<Statement> all() {
    return byKey.values();
  }
}
