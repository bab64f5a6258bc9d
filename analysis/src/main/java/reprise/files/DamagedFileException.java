package reprise.files;

import java.io.IOException;
import java.nio.file.Path;

/** A file that Reprise wrote no longer holds what was written. */
public final class DamagedFileException extends IOException {
  private static final long serialVersionUID = 1;

  private final String file;
  private final String symptom;

  public DamagedFileException(Path file, String symptom) {
    super(file + " is damaged: " + symptom);
    this.file = file.toString();
    this.symptom = symptom;
  }

  public boolean isAbout(Path other) {
    return file.equals(other.toString());
  }

  public String symptom() {
    return symptom;
  }

  public Path file() {
    return Path.of(file);
  }
}
