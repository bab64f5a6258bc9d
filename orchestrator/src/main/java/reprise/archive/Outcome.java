package reprise.archive;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import reprise.results.Results;
import reprise.stage.Provenance;
import reprise.storage.Folders;
import reprise.store.ResultsDirectory;
import reprise.store.ShownReport;

/** What one launch of a campaign found, and what it ran with. */
public record Outcome(Results results, Provenance provenance) {
  /** Takes a results directory or an archive. */
  public static Outcome read(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      ResultsDirectory directory = ResultsDirectory.open(path);
      return new Outcome(new ShownReport(directory).results(), Provenance.read(directory.root()));
    }
    Archive archive = Archive.open(path);
    Path scratch = Files.createTempDirectory("reprise-");
    try {
      archive.unpack(scratch);
      return ofUnpacked(scratch);
    } finally {
      Folders.delete(scratch);
    }
  }

  public static Outcome ofUnpacked(Path folder) throws IOException {
    return new Outcome(
        Results.read(Archive.resultsIn(folder)), Provenance.read(Archive.resultsIn(folder)));
  }
}
