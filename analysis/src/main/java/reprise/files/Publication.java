package reprise.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Makes files and folders appear whole or not at all, by one rename and without locks. */
public final class Publication {
  /** Starts the name of everything that is still being written. */
  public static final String DRAFT_PREFIX = ".draft-";

  /** Creates the content at a draft path. */
  @FunctionalInterface
  public interface Author {
    void write(Path draft) throws IOException;
  }

  private Publication() {}

  /** Publishes a file or link, replacing any earlier one. */
  public static void file(Path target, Author author) throws IOException {
    Path draft = draftBeside(target);
    try {
      author.write(draft);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  public static void text(Path target, String content) throws IOException {
    file(target, draft -> Files.writeString(draft, content));
  }

  /** Publishes a relative link, so that the tree holding both ends can be moved. */
  public static void link(Path link, Path target) throws IOException {
    Path relative = requireNonNull(link.getParent()).relativize(target);
    if (!Files.isSymbolicLink(link) || !Files.readSymbolicLink(link).equals(relative)) {
      file(link, draft -> Files.createSymbolicLink(draft, relative));
    }
  }

  /** Publishes a folder unless it is there. Of several authors the first wins. */
  public static void folder(Path target, Author author) throws IOException {
    if (Files.isDirectory(target)) {
      return;
    }
    Path draft = Files.createDirectory(draftBeside(target));
    try {
      author.write(draft);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (FileSystemException e) {
      if (!Files.isDirectory(target)) {
        throw e;
      }
    } finally {
      Folders.delete(draft);
    }
  }

  private static Path draftBeside(Path target) throws IOException {
    Path parent = requireNonNull(target.toAbsolutePath().getParent());
    return Files.createDirectories(parent).resolve(DRAFT_PREFIX + UUID.randomUUID());
  }
}
