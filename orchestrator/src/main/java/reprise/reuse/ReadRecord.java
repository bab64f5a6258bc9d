package reprise.reuse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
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
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.directory.CellFolder;
import reprise.files.DamagedFileException;
import reprise.files.Fingerprint;
import reprise.files.Folders;
import reprise.files.FormatVersion;
import reprise.files.Publication;
import reprise.files.RawNames;
import reprise.process.ThisHost;

/**
 * What a cell's runs have read, as the sealer has recorded it. docs/formats.md describes the files.
 */
public record ReadRecord(Collection<Fact> facts) {
  /** The value of {@link Kind#SIZE} where only this much was learnt. */
  public static final String SIZE_NOT_ZERO = "some";

  private static final int FORMAT = 2;

  private static final String FOLDER = "reads";

  /** The loader's settings, which only format 1 took for inputs. */
  private static final Pattern LOADERS = Pattern.compile("(?s)/etc/ld\\.so\\.conf(\\.d(/.*)?)?");

  /** The recorder has the same list. */
  private static final Pattern INSTALLED = Pattern.compile("(?s)/(usr|lib|lib64|bin|sbin|etc)/.*");

  /** What a fact says of its subject. */
  public enum Kind {
    /** It was read, and the value is its SHA-256. */
    FILE,
    /** It was read and then written, and every run left it with this SHA-256. */
    REWRITTEN,
    /** It was read and added to. The value is how many bytes it had at first, and their SHA-256. */
    APPENDED,
    /** It was listed, and the value is its names, each with a slash after it. */
    FOLDER,
    PRESENT,
    ABSENT,
    /** It was missing or empty, which is the same to a call that creates it, as for a lock. */
    EMPTY,
    /** The runs change it, so it is no input. */
    WRITTEN,
    /** It was asked about, and is a "folder", a "program" or another "file". */
    TYPE,
    /** Its size was asked for. "some" is any but 0. */
    SIZE,
    /** It is a link, with the value as its text. */
    LINK,
    /** Its name may be "*" for all, or end in an underscore for all that start so. */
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

    public boolean isAboutPath() {
      return compareTo(LINK) <= 0;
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
      return ReadRecord.isInstalled(subject);
    }

    /** A later fact with the same key takes this one's place. */
    public String key() {
      return kind.isStateOfPath() ? keyOfState(subject) : kind + " " + subject;
    }

    public static String keyOfState(String path) {
      return " " + path;
    }

    /** For {@link Kind#APPENDED}, how many bytes the file had at first. */
    public long appendedAfter() {
      return Long.parseLong(value.substring(0, value.indexOf(' ')));
    }

    public Fact with(Kind otherKind, String otherValue) {
      return new Fact(otherKind, subject, otherValue, host, time);
    }
  }

  /** Has no facts before a first run has ended. */
  public static ReadRecord of(CellFolder cell) throws IOException {
    Map<String, Fact> facts = new LinkedHashMap<>();
    int parts = countParts(cell);
    for (int number = 1; number <= parts; number++) {
      for (Fact fact : readPart(part(cell, number), bytes -> new String(bytes, UTF_8))) {
        facts.put(fact.key(), fact);
      }
    }
    Set<String> written =
        new ReadRecord(facts.values()).all(Kind.WRITTEN).map(Fact::subject).collect(toSet());
    facts
        .values()
        .removeIf(
            fact ->
                !fact.kind().isStateOfPath()
                    && fact.kind().isAboutPath()
                    && written.contains(fact.subject()));
    return new ReadRecord(facts.values());
  }

  public static boolean isInstalled(String path) {
    return INSTALLED.matcher(path).matches();
  }

  /** The value of {@link Kind#APPENDED} for a file's first bytes. */
  public static String startOf(Path file, long bytes) throws IOException {
    return bytes + " " + Fingerprint.sha256OfPart(file, 0, bytes);
  }

  public static Path part(CellFolder cell, int number) {
    return cell.path().resolve(FOLDER).resolve(String.valueOf(number));
  }

  private static int countParts(CellFolder cell) throws IOException {
    return Folders.unsortedNames(cell.path().resolve(FOLDER)).size();
  }

  static void add(CellFolder cell, List<Fact> facts) throws IOException {
    boolean isAdded = facts.isEmpty();
    while (!isAdded) {
      isAdded = addPart(cell, countParts(cell) + 1, facts);
    }
  }

  /** By a hard link that only one writer can win. Returns false if another has. */
  public static boolean addPart(CellFolder cell, int number, List<Fact> facts) throws IOException {
    var text = new StringBuilder(FORMAT + "\0" + ThisHost.NAME + "\0");
    for (Fact fact : facts) {
      text.append(
          String.join(
              "\0", fact.kind().name().toLowerCase(Locale.ROOT), fact.subject(), fact.value(), ""));
    }
    Files.createDirectories(cell.path().resolve(FOLDER));
    Path draft = cell.path().resolve(Publication.DRAFT_PREFIX + UUID.randomUUID());
    try {
      // The digest of a small private file would let others try guesses at what it holds.
      Folders.writePrivate(draft, RawNames.encode(text.append("end\0").toString()));
      // Some file systems have no hard links. A move refuses a name that is taken, too.
      if (!Folders.tryToLink(part(cell, number), draft)) {
        Files.move(draft, part(cell, number));
      }
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  public static List<Fact> readPart(Path file, Function<byte[], String> decoder)
      throws IOException {
    try {
      String[] fields = decoder.apply(Files.readAllBytes(file)).split("\0", -1);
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
      facts.removeIf(fact -> LOADERS.matcher(fact.subject()).matches());
      return facts;
    } catch (NoSuchFileException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new DamagedFileException(file, "it is missing or incomplete");
    }
  }

  /** The names of those that the runs have read, as far as this user may know. */
  public static List<String> variablesOf(CellFolder cell) throws IOException {
    try {
      return of(cell).all(Kind.VARIABLE).map(Fact::subject).toList();
    } catch (AccessDeniedException e) {
      return List.of();
    }
  }

  public Stream<Fact> all(Kind kind) {
    return facts.stream().filter(fact -> fact.kind() == kind);
  }
}
