package reprise.files;

import java.nio.file.Path;

/** The one check that every stored format makes of its version. */
public final class FormatVersion {
  private FormatVersion() {}

  public static void require(Path file, int found, int newestKnown) throws DamagedFileException {
    if (found < 1) {
      throw new DamagedFileException(file, "it has no format version");
    }
    if (found > newestKnown) {
      throw new BadInputException(
          file
              + " has format "
              + found
              + ", but this Reprise reads up to format "
              + newestKnown
              + ". Use a newer Reprise.");
    }
  }
}
