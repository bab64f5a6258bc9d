package reprise.runner;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import reprise.directory.CellFolder;
import reprise.directory.FollowUpFolder;
import reprise.factor.Factor;
import reprise.manifest.Recipe;

/**
 * One run to be made.
 *
 * @param folder the cell's, or the replay's own
 * @param run for a follow-up run, the one whose place it takes
 * @param name its path from the folder, once it has finished
 * @param request null for an ordinary run
 */
record Order(
    TaskList.Cell cell,
    CellFolder folder,
    int run,
    String name,
    FollowUpFolder.@Nullable Request request) {
  Recipe recipe() {
    return cell.planned().recipe();
  }

  String fingerprint() {
    return cell.planned().fingerprint();
  }

  Path target() {
    return folder.path().resolve(name);
  }

  /** Distinct for all runs, and below 900,000,000 as LAMMPS demands. */
  long seed() {
    return run * 387_420_489L % 899_999_963;
  }

  long timeoutMillis() {
    return request == null ? recipe().timeoutMillis() : request.timeoutMillis();
  }

  boolean fixes(Factor factor) {
    return request != null && request.fixed().contains(factor);
  }

  /** As messages name it. */
  String title() {
    return cell.planned().id() + " " + name;
  }
}
