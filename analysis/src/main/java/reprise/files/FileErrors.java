package reprise.files;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Words for the errors whose message in Java is just a path. */
public final class FileErrors {
  private FileErrors() {}

  public static String describe(Exception error) {
    if (error instanceof FileSystemException file && file.getReason() == null) {
      return file.getFile() + ": " + cause(file);
    }
    return String.valueOf(error.getMessage());
  }

  private static String cause(FileSystemException error) {
    if (error instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (error instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (error instanceof FileSystemLoopException) {
      return "a link leads back to its own folder";
    }
    return error instanceof NotDirectoryException || error instanceof FileAlreadyExistsException
        ? "a file is in the way"
        : error.getClass().getSimpleName();
  }
}
