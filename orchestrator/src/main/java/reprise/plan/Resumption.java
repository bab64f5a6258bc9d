package reprise.plan;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import reprise.manifest.Intent;
import reprise.manifest.PlannedCell;
import reprise.manifest.Recipe;
import reprise.scheduler.Schedulers;
import reprise.site.Site;
import reprise.site.SiteReader;
import reprise.storage.BadInputException;
import reprise.toolchain.Toolchains;
import reprise.yaml.Scalars;

/** Chooses where an interrupted campaign goes on. It needs no campaign file. */
public final class Resumption {
  private Resumption() {}

  /** The site file is read again if it is still there, so that mending it takes effect. */
  public static Intent of(
      Intent launched,
      @Nullable Path siteFile,
      @Nullable String scheduler,
      @Nullable String queue,
      Toolchains toolchains)
      throws IOException {
    Site before = launched.site();
    Site site = before;
    if (siteFile != null || Files.isRegularFile(Path.of(before.file()))) {
      site = SiteReader.find(requireNonNullElse(siteFile, Path.of(before.file())));
    }
    String named =
        siteFile != null && !site.scheduler().isEmpty() ? site.scheduler() : before.scheduler();
    site = site.withScheduler(Schedulers.checkedName(requireNonNullElse(scheduler, named)));
    boolean staysWhereItWas = siteFile == null && site.scheduler().equals(before.scheduler());
    site =
        site.withChosenQueue(
            queue != null ? Scalars.word(queue) : staysWhereItWas ? before.chosenQueue() : "");
    if (!site.software().equals(before.software())) {
      for (PlannedCell cell : launched.cells()) {
        Recipe.Tracer tracer = cell.recipe().tracer();
        if (tracer != null
            && !toolchains
                .compiler(site.software().with(cell.overrides()))
                .identity()
                .equals(tracer.mpi())) {
          throw new BadInputException(
              site.file()
                  + " gives "
                  + cell.id()
                  + " another MPI library or compiler than it was launched with. Use 'reprise run',"
                  + " which keeps the two apart.");
        }
      }
    }
    return launched.at(site);
  }
}
