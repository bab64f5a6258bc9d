package reprise.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import reprise.directory.ResultsDirectory;
import reprise.files.Folders;
import reprise.reuse.UsedFiles;
import reprise.secret.SecretRemover;
import reprise.secret.Secrets;

/** Decides which of the user's files an archive takes, and in what form. */
final class Screening {
  private static final int LARGEST_TEXT = 16 << 20;
  private static final Pattern SHELL_SCRIPT = Pattern.compile("#!.*\\b(ba|da|z|k)?sh\\b");
  private static final Pattern NO_EXPERIMENT =
      Pattern.compile(
          "\\.(env(rc|\\..*)?|git(-credentials|config)?|hg|svn|ssh|gnupg|aws|kube|docker|netrc|pgpass|pypirc|npmrc)");

  /** What becomes of a file. */
  sealed interface Decision {}

  /** It is packed as it is. */
  record Whole() implements Decision {}

  /** A script that now takes its secrets from the environment. */
  record Rewritten(String content) implements Decision {}

  /** The reason completes "left out, since ...". */
  record LeftOut(String reason) implements Decision {}

  private final Path folder;
  private final Secrets secrets;
  private final SecretRemover remover;
  private final List<Path> included;
  private final boolean keepsAllPrivate;

  /** {@code included} are the files and folders that the user wants packed whatever they hold. */
  Screening(
      ResultsDirectory directory,
      Path folder,
      Secrets secrets,
      SecretRemover remover,
      List<Path> included)
      throws IOException {
    this.folder = folder;
    this.secrets = secrets;
    this.remover = remover;
    this.included = included;
    keepsAllPrivate = Folders.isPrivate(directory.resolve(ResultsDirectory.MARKER));
  }

  Decision decide(UsedFiles.File file) throws IOException {
    if (!file.isIntact()) {
      return new LeftOut("it is no longer what the runs used");
    }
    if (included.stream().anyMatch(file.path()::startsWith)) {
      return new Whole();
    }
    if (isPrivate(file)) {
      return new LeftOut("it is private");
    }
    String content = textOf(file.source());
    boolean isScript =
        SHELL_SCRIPT.matcher(content).lookingAt()
            || file.path().toString().matches("(?s).*\\.(ba)?sh");
    String shareable = isScript ? remover.fromShellScript(content) : content;
    if (!shareable.equals(content)) {
      return new Rewritten(shareable);
    }
    List<String> variables = secrets.variablesIn(content);
    return variables.isEmpty()
        ? new Whole()
        : new LeftOut("it holds the secret " + String.join(", ", variables));
  }

  /** A link in the campaign's folder may lead anywhere. */
  private boolean isPrivate(UsedFiles.File file) throws IOException {
    Path real = Files.exists(file.path()) ? file.path().toRealPath() : file.path();
    Path home = Files.exists(folder) ? folder.toRealPath() : folder;
    boolean hasPrivateMode = Folders.isPrivate(file.source()) || Folders.isPrivate(real);
    if (file.path().startsWith(folder)
        && hasName(folder.relativize(file.path()), NO_EXPERIMENT.asMatchPredicate())) {
      return true;
    }
    if (real.startsWith(home) || (real.equals(file.path()) && real.startsWith(folder))) {
      // Where the umask makes every file private, the mode says nothing of this one.
      return hasPrivateMode && !file.isNamed() && !keepsAllPrivate;
    }
    // Hidden files and folders are where programs keep their credentials.
    return hasPrivateMode
        || hasName(home.relativize(real), name -> name.matches("(?s)\\.(?!\\.$|local$).*"));
  }

  private static boolean hasName(Path path, Predicate<String> matches) {
    return IntStream.range(0, path.getNameCount())
        .mapToObj(path::getName)
        .map(Path::toString)
        .anyMatch(matches);
  }

  /** Empty for a binary file. Each byte is one character, so that a script comes back unharmed. */
  private static String textOf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(LARGEST_TEXT), ISO_8859_1);
      return start.indexOf('\0') >= 0 ? "" : start;
    }
  }
}
