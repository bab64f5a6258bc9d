package reprise.storage;

import java.io.IOException;
import java.nio.file.Path;

/** A file that Reprise wrote no longer holds what was written. */
public final class DamagedFileException extends IOException {
  private static final long serialVersionUID = 1;

  private final String file;

  public DamagedFileException(Path file, String symptom) {
    super(file + " is damaged: " + symptom);
    this.file = file.toString();
  }

  public boolean isAbout(Path other) {
    return file.equals(other.toString());
  }
}
