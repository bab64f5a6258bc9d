package reprise.job;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.directory.ResultsDirectory;
import reprise.files.Fingerprint;
import reprise.files.Folders;
import reprise.files.Publication;
import reprise.site.UserFolders;
import reprise.text.Shell;

/**
 * The Java that Reprise runs on, for nodes that lack it. Nobody can tell from a login node which
 * those are, so every launch on a cluster brings it along in the results directory.
 */
final class JavaRuntime {
  private static final Path HOME = Path.of(System.getProperty("java.home"));
  private static final String PROGRAM = "bin/java";

  /** Without compilers, sources, manuals, and the archives of classes for other kinds of heap. */
  private static final Pattern NEEDED =
      Pattern.compile(
          "bin/java|release|conf/.*"
              + "|lib/(?!ct\\.sym|src\\.zip|jfr/|security/|client/|.*/classes_.*\\.jsa).*");

  private JavaRuntime() {}

  /** From the results directory. */
  static String folder() {
    String name =
        Fingerprint.of(HOME, System.getProperty("java.vm.version"), System.getProperty("os.arch"));
    return ResultsDirectory.RUNTIMES + "/" + name;
  }

  static String program() {
    return folder() + "/" + PROGRAM;
  }

  /** The shell's word for the node's own Java, or else for the one that was brought along. */
  static String wordInScript() {
    String own = Shell.quote(HOME.resolve(PROGRAM).toString());
    return "\"$([[ -x " + own + " ]] && echo " + own + " || echo " + program() + ")\"";
  }

  /** Results directories share one copy in the user's cache, where they can link to it. */
  static void install(ResultsDirectory directory) throws IOException {
    Path target = directory.resolve(folder());
    if (Files.isDirectory(target)) {
      return;
    }
    Path cached = UserFolders.cache().resolve("runtimes").resolve(target.getFileName());
    boolean canLink =
        Files.isWritable(UserFolders.cache())
            && Files.getAttribute(UserFolders.cache(), "unix:dev")
                .equals(Files.getAttribute(directory.root(), "unix:dev"));
    if (canLink) {
      Publication.folder(cached, draft -> copy(HOME, draft, false));
    }
    Publication.folder(target, draft -> copy(canLink ? cached : HOME, draft, canLink));
  }

  /** Distributions keep parts of it elsewhere, behind links, and some of those lead nowhere. */
  private static void copy(Path home, Path target, boolean links) throws IOException {
    List<Path> names;
    try (Stream<Path> files = Files.walk(home, FileVisitOption.FOLLOW_LINKS)) {
      names =
          files
              .filter(file -> Files.isRegularFile(file) && Files.isReadable(file))
              .map(home::relativize)
              .filter(name -> NEEDED.matcher(name.toString()).matches())
              .toList();
    }
    for (Path name : names) {
      Path copy = target.resolve(name);
      Files.createDirectories(copy.resolve("..").normalize());
      if (!links || !Folders.tryToLink(copy, home.resolve(name))) {
        Files.copy(home.resolve(name), copy, StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }
}
