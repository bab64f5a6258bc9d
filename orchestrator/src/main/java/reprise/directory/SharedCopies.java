package reprise.directory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import reprise.files.Folders;

/** The copies of large files that runs share. recorder/shared_copies.h explains them. */
public final class SharedCopies {
  public static final String FOLDER = "store/shared";

  private SharedCopies() {}

  /**
   * Removes those that no run has a link to, and returns their bytes. A later run makes them again.
   * The signs that a copy is retired stay.
   */
  public static long removeUnused(ResultsDirectory directory) throws IOException {
    Path folder = directory.resolve(FOLDER);
    long bytes = 0;
    if (!Files.isWritable(folder)) {
      return 0;
    }
    for (String name : Folders.unsortedNames(folder)) {
      Path copy = folder.resolve(name);
      try {
        if (name.matches("[0-9-]+") && Files.getAttribute(copy, "unix:nlink").equals(1)) {
          long size = Files.size(copy);
          Files.delete(copy);
          bytes += size;
        }
      } catch (NoSuchFileException e) {
        // Another process has removed or retired it.
      }
    }
    return bytes;
  }
}
