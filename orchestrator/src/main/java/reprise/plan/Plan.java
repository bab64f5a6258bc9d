package reprise.plan;

import java.io.IOException;
import java.util.Map;
import reprise.manifest.Intent;
import reprise.storage.Publication;
import reprise.store.ResultsDirectory;

/**
 * An intent, with what has to be put into the results directory before it can be launched.
 *
 * @param assets how to write each folder, by its path in the results directory
 */
public record Plan(Intent intent, Map<String, Publication.Author> assets) {
  public void install(ResultsDirectory directory) throws IOException {
    for (Map.Entry<String, Publication.Author> asset : assets.entrySet()) {
      Publication.folder(directory.resolve(asset.getKey()), asset.getValue());
    }
  }
}
