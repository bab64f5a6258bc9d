package reprise.plan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import reprise.directory.ResultsDirectory;
import reprise.files.BadInputException;
import reprise.files.Fingerprint;
import reprise.files.Folders;
import reprise.files.Publication;
import reprise.manifest.Recipe;
import reprise.reuse.Digests;

/**
 * All of a folder as it is at a launch. Each run gets its own copies of the small files, and links
 * to one copy of the large ones, which launches share for as long as those stay unchanged.
 */
final class FolderCopy {
  private static final int MOST_FILES = 10_000;
  private static final long MOST_BYTES = 2L << 30;
  private static final long MOST_BYTES_FOR_EACH_RUN = 8 << 20;
  private static final Set<String> LEFT_OUT = Set.of(".git", ".hg", ".svn", ".ssh", "__pycache__");

  /** These mark a Python or conda environment, which is installed software and used in place. */
  private static final List<String> ENVIRONMENT_MARKS = List.of("pyvenv.cfg", "conda-meta");

  private record Entry(Path place, long bytes, String stamp) {}

  /** Targets by their names in a run's folder. */
  final Map<String, String> links;

  private final Path folder;
  private final Path results;
  private final List<Entry> folders = new ArrayList<>();
  private final List<Entry> small = new ArrayList<>();
  private final List<Entry> large = new ArrayList<>();
  private final Map<Path, Path> innerLinks = new TreeMap<>();

  /**
   * Looks at the folder, without the places that {@code linked} covers. A program that the recorder
   * cannot enter could write through a link, so with {@code copiesAll} there are none.
   */
  FolderCopy(Path folder, Path results, Map<String, String> linked, boolean copiesAll)
      throws IOException {
    this.folder = folder;
    this.results = results;
    links = new TreeMap<>(linked);
    List<Entry> files = findFiles();
    // An interpreter looks for a script's modules beside the file that a link leads to.
    files.sort(
        Comparator.comparing((Entry file) -> !file.place().toString().matches("(?s).*\\.(py|sh)"))
            .thenComparingLong(Entry::bytes)
            .thenComparing(Entry::place));
    long bytes = 0;
    for (Entry file : files) {
      bytes += file.bytes();
      (copiesAll || bytes <= MOST_BYTES_FOR_EACH_RUN ? small : large).add(file);
    }
  }

  private List<Entry> findFiles() throws IOException {
    List<Entry> files = new ArrayList<>();
    Files.walkFileTree(
        folder,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          private long bytes;

          @Override
          public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes)
              throws IOException {
            if (!path.equals(folder) && !isToBeCopied(path)) {
              return FileVisitResult.SKIP_SUBTREE;
            }
            return add(
                folders,
                new Entry(
                    folder.relativize(path), 0, "" + Files.getPosixFilePermissions(path).size()));
          }

          @Override
          public FileVisitResult visitFile(Path path, BasicFileAttributes attributes)
              throws IOException {
            return attributes.isRegularFile() && Files.isReadable(path) && isToBeCopied(path)
                ? add(
                    files,
                    new Entry(folder.relativize(path), attributes.size(), Digests.stampOf(path)))
                : FileVisitResult.CONTINUE;
          }

          /** No program could read it either, or it is a link to a folder above it. */
          @Override
          public FileVisitResult visitFileFailed(Path path, IOException failure)
              throws IOException {
            keepIfInnerLink(path);
            return FileVisitResult.CONTINUE;
          }

          private FileVisitResult add(List<Entry> entries, Entry entry) {
            entries.add(entry);
            bytes += entry.bytes();
            if (files.size() + folders.size() > MOST_FILES || bytes > MOST_BYTES) {
              throw new BadInputException(
                  "the runs get a copy of "
                      + folder
                      + ", but that has more than the limit of 10,000 files or 2 GiB. Name the"
                      + " program's own under 'inputs', as in --set 'inputs=[in.dat, data/]', or"
                      + " start from a smaller folder");
            }
            return FileVisitResult.CONTINUE;
          }
        });
    return files;
  }

  private boolean isToBeCopied(Path path) throws IOException {
    String place = folder.relativize(path).toString();
    if (Files.isDirectory(path)
        && ENVIRONMENT_MARKS.stream().map(path::resolve).anyMatch(Files::exists)) {
      links.putIfAbsent(place, path.toString());
    }
    return !(LEFT_OUT.contains(String.valueOf(path.getFileName()))
        || links.containsKey(place)
        || path.equals(results)
        || ResultsDirectory.holdsOnlyResults(path)
        || keepIfInnerLink(path));
  }

  /** A link to another place in the folder stays one, so that both names mean one file. */
  private boolean keepIfInnerLink(Path path) throws IOException {
    if (!Files.isSymbolicLink(path)
        || !Files.exists(path)
        || !path.toRealPath().startsWith(folder)
        || !requireNonNull(path.getParent()).toRealPath().equals(path.getParent())) {
      return false;
    }
    Path target = path.getParent().relativize(path.toRealPath());
    innerLinks.put(folder.relativize(path), target.toString().isEmpty() ? Path.of(".") : target);
    return true;
  }

  /** Has both copies stored, and says where they will be. */
  Recipe.RunFiles ship(Map<String, Publication.Author> assets, String stdin, String alias) {
    String smallCopy =
        ResultsDirectory.INPUTS
            + "/"
            + Fingerprint.of(
                folder, Fingerprint.ofAll(folders), Fingerprint.ofAll(small), innerLinks);
    String largeCopy =
        ResultsDirectory.INPUTS + "/" + Fingerprint.of(folder, Fingerprint.ofAll(large));
    assets.put(smallCopy, this::writeSmall);
    if (!large.isEmpty()) {
      assets.put(largeCopy, draft -> copy(large, draft));
    }
    return new Recipe.RunFiles(
        smallCopy + "/files",
        stdin,
        links,
        new Recipe.FrozenFolder(large.isEmpty() ? "" : largeCopy + "/files", alias));
  }

  private void writeSmall(Path draft) throws IOException {
    Path files = copy(small, draft);
    for (Entry entry : folders) {
      Set<PosixFilePermission> mode =
          new HashSet<>(Files.getPosixFilePermissions(folder.resolve(entry.place())));
      mode.addAll(PosixFilePermissions.fromString("rwx------"));
      Files.setPosixFilePermissions(Files.createDirectories(files.resolve(entry.place())), mode);
    }
    for (Map.Entry<Path, Path> link : innerLinks.entrySet()) {
      Files.createSymbolicLink(files.resolve(link.getKey()), link.getValue());
    }
  }

  /** The folder holds whatever the user keeps there, so nobody else may look into its copy. */
  private Path copy(List<Entry> entries, Path draft) throws IOException {
    Path files = Folders.makePrivate(draft).resolve("files");
    for (Entry entry : entries) {
      Path copy = files.resolve(entry.place());
      Files.createDirectories(copy.getParent());
      Files.copy(folder.resolve(entry.place()), copy, StandardCopyOption.COPY_ATTRIBUTES);
    }
    return files;
  }
}
