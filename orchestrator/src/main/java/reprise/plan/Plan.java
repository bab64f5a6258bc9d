package reprise.plan;

import java.io.IOException;
import java.util.Map;
import reprise.directory.ResultsDirectory;
import reprise.files.Publication;
import reprise.manifest.Intent;

/**
 * An intent, with what has to be put into the results directory before it can be launched.
 *
 * @param assets how to write each folder, by its path in the results directory
 * @param whyNotReused by the ids of the cells whose set-up has runs that are not used
 */
public record Plan(
    Intent intent, Map<String, Publication.Author> assets, Map<String, String> whyNotReused) {
  public void install(ResultsDirectory directory) throws IOException {
    for (Map.Entry<String, Publication.Author> asset : assets.entrySet()) {
      Publication.folder(directory.resolve(asset.getKey()), asset.getValue());
    }
  }
}
