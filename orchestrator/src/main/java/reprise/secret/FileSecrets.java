package reprise.secret;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.files.TextFiles;
import reprise.parallel.Memo;

/**
 * Learns the secrets in the files that runs use, so that they are known when a run prints them.
 *
 * <p>A compiler parts a string from its name, and may cut it up into instructions. So a program is
 * judged by its sources: those that it names, and the files that these include.
 */
public final class FileSecrets {
  /** Larger files are data. Only an archive searches those. */
  static final long LARGEST_FILE = 1 << 20;

  private static final long LARGEST_CREDENTIALS = 8 << 10;
  private static final Pattern BUILD_FILE =
      Pattern.compile(
          "(?i)(gnu)?make(file|\\.).*|.*\\.(mk|cmake)|CMake(Lists|Cache)\\.txt|(build|compile).*\\.sh");

  /**
   * What one file has.
   *
   * @param objection why it must not be shared, in words that complete "since ..."
   */
  public record Found(List<Mask> masks, Optional<String> objection) {
    static final Found NOTHING = new Found(List.of(), Optional.empty());
  }

  private final Path folder;
  private final Secrets known;
  private final Predicate<Path> isForeign;
  private final Memo<List<Path>, Found> found = new Memo<>();
  private final Memo<Path, List<Path>> listings = new Memo<>();

  /**
   * {@code known} are the secrets that came with the campaign, whose folder this is. {@code
   * isForeign} tells the folders that hold none of the user's own files.
   */
  public FileSecrets(Secrets known, Path folder, Predicate<Path> isForeign) {
    this.isForeign = isForeign;
    this.known = known;
    this.folder = folder;
  }

  /** The content of {@code file} is to be found at {@code source}. */
  public Found of(Path file, Path source) throws IOException {
    if (!isReadable(source, Long.MAX_VALUE)) {
      return Found.NOTHING;
    }
    return found.get(
        List.of(file, source),
        unused -> Program.isAt(source) ? ofProgram(file, source) : ofSmallFile(file, source));
  }

  /** What else there is to hide of a file that its user keeps from others. */
  public List<Mask> ofPrivate(Path source) throws IOException {
    return isReadable(source, LARGEST_CREDENTIALS)
        ? known.masksForPrivate(TextFiles.read(source))
        : List.of();
  }

  /** The files that a run may have read through a link to a file or a folder. */
  public List<Path> filesUnder(Path top) throws IOException {
    return listings.get(top, unused -> NearbyFiles.under(top, isForeign));
  }

  private Found ofSmallFile(Path file, Path source) throws IOException {
    if (Files.size(source) > LARGEST_FILE) {
      return Found.NOTHING;
    }
    List<Mask> masks = new ArrayList<>();
    try {
      FileText.findFirst(
          file,
          source,
          (name, text) -> {
            masks.addAll(known.masksFor(name, text));
            return Optional.empty();
          });
    } catch (FileText.OpaqueException e) {
      return new Found(masks, Optional.of(e.objection()));
    }
    return new Found(masks, known.objectionTo(file, source));
  }

  /** The files at hand that a program was compiled from. Empty if it is no compiled program. */
  public Optional<Set<Path>> sourcesOf(Path file, Path source) throws IOException {
    return Program.isAt(source)
        ? Optional.of(ProgramSources.of(file, Program.read(source), nearby(file)))
        : Optional.empty();
  }

  private List<Path> nearby(Path program) throws IOException {
    List<Path> nearby = new ArrayList<>(filesUnder(folder));
    if (!program.startsWith(folder) && !program.startsWith("/usr")) {
      nearby.addAll(filesUnder(requireNonNull(program.getParent())));
    }
    return nearby;
  }

  private Found ofProgram(Path file, Path source) throws IOException {
    Program program = Program.read(source);
    List<Path> nearby = nearby(file);
    Set<Path> sources = ProgramSources.of(file, program, nearby);
    List<Mask> masks = new ArrayList<>();
    Optional<String> objection = Optional.empty();
    for (Path text : sources) {
      Found inSource = ofIngredient(text);
      masks.addAll(inSource.masks());
      objection =
          objection.or(
              () ->
                  inSource
                      .objection()
                      .map(why -> why.replaceFirst("^it", "its source " + text.getFileName())));
    }
    // Of the files that it may be made from, only those count whose secrets it turns out to hold.
    List<Mask> possible = new ArrayList<>();
    for (Path other : nearby) {
      String name = String.valueOf(other.getFileName());
      if (BUILD_FILE.matcher(name).matches() || (sources.isEmpty() && Syntax.isSource(name))) {
        possible.addAll(ofIngredient(other).masks());
      }
    }
    Optional<String> held =
        possible.isEmpty() ? Optional.empty() : known.and(possible).objectionTo(file, source);
    if (held.isPresent()) {
      masks.addAll(possible);
    }
    Optional<String> doubt =
        program.secretNames().stream()
            .filter(name -> sources.isEmpty())
            .map(name -> "it may hold the secret " + name + ", and its source is not at hand")
            .findFirst();
    return new Found(
        masks, Stream.of(objection, held, doubt).flatMap(Optional::stream).findFirst());
  }

  /**
   * A compiled file may be named like a source or a makefile, as make.o is, and lead back to
   * itself.
   */
  private Found ofIngredient(Path file) throws IOException {
    return isReadable(file, LARGEST_FILE) && !Program.isAt(file) ? of(file, file) : Found.NOTHING;
  }

  static boolean isReadable(Path file, long mostBytes) throws IOException {
    return Files.isRegularFile(file) && Files.isReadable(file) && Files.size(file) <= mostBytes;
  }
}
