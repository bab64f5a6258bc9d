package reprise.reuse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.directory.CellFolder;
import reprise.files.DamagedFileException;
import reprise.files.Folders;
import reprise.files.FormatVersion;
import reprise.files.TextFiles;

/**
 * What a cell's runs have read, as the sealer has recorded it. docs/formats.md describes the files.
 */
public record ReadRecord(Collection<Fact> facts) {
  private static final int FORMAT = 1;

  /** The sealer has the same list. */
  private static final Pattern INSTALLED = Pattern.compile("(?s)/(usr|lib|lib64|bin|sbin|etc)/.*");

  /** What a fact says of its subject. */
  public enum Kind {
    /** It was read, and the value is its SHA-256. */
    FILE,
    /** It was read and then written, and every run left it with this SHA-256. */
    REWRITTEN,
    /** It was listed, and the value is its names, each with a slash after it. */
    FOLDER,
    PRESENT,
    ABSENT,
    /** The runs change it, so it is no input. */
    WRITTEN,
    VARIABLE,
    /** PATH led from this name to the program in the value. */
    COMMAND,
    /** It was read from the copy of a typed line's folder. */
    COPY,
    /** A statically linked program, whose reads are not known. */
    UNSEEN;

    private boolean isStateOfPath() {
      return compareTo(WRITTEN) <= 0;
    }
  }

  /**
   * One thing that is known.
   *
   * @param subject a name, an absolute path, or a path from the campaign's folder
   * @param host where it was found
   * @param time when it was recorded
   */
  public record Fact(Kind kind, String subject, String value, String host, FileTime time) {
    /** Whether it is about the operating system's own files, which each host has for itself. */
    public boolean isInstalled() {
      return INSTALLED.matcher(subject).matches();
    }
  }

  /** Has no facts before a first run has ended. */
  public static ReadRecord of(CellFolder cell) throws IOException {
    Map<String, Fact> facts = new LinkedHashMap<>();
    Path folder = cell.path().resolve("reads");
    int parts = Folders.unsortedNames(folder).size();
    for (int part = 1; part <= parts; part++) {
      for (Fact fact : readPart(folder.resolve(String.valueOf(part)))) {
        facts.put((fact.kind().isStateOfPath() ? "" : fact.kind()) + " " + fact.subject(), fact);
      }
    }
    return new ReadRecord(facts.values());
  }

  private static List<Fact> readPart(Path file) throws IOException {
    try {
      String[] fields = TextFiles.read(file).split("\0", -1);
      FormatVersion.require(file, Integer.parseInt(fields[0]), FORMAT);
      FileTime time = Files.getLastModifiedTime(file);
      List<Fact> facts = new ArrayList<>();
      for (int at = 2; !fields[at].equals("end"); at += 3) {
        facts.add(
            new Fact(
                Kind.valueOf(fields[at].toUpperCase(Locale.ROOT)),
                fields[at + 1],
                fields[at + 2],
                fields[1],
                time));
      }
      return facts;
    } catch (NoSuchFileException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new DamagedFileException(file, "it is missing or incomplete");
    }
  }

  public Stream<Fact> all(Kind kind) {
    return facts.stream().filter(fact -> fact.kind() == kind);
  }
}
