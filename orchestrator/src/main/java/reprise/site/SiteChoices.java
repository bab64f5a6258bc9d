package reprise.site;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import reprise.scheduler.Schedulers;

/** What the command line says of the site. Null leaves a setting to the site file. */
public record SiteChoices(
    @Nullable Path file,
    @Nullable String scheduler,
    @Nullable String queue,
    @Nullable Parallelism parallel) {

  /** The site of a new campaign. */
  public Site site() throws IOException {
    Site site = SiteReader.find(file);
    String named = requireNonNullElse(scheduler, site.scheduler());
    return site.withScheduler(
            named.isEmpty() ? Schedulers.byDefault(System.getenv()) : Schedulers.checkedName(named))
        .withChosenQueue(requireNonNullElse(queue, ""))
        .with(requireNonNullElse(parallel, site.parallel()));
  }

  /**
   * The site of a launched campaign. Its file is read again if it is still there, so that mending
   * it takes effect. Earlier choices hold while the campaign stays where it was.
   */
  public Site siteAfter(Site before) throws IOException {
    Site site = before;
    if (file != null || Files.isRegularFile(Path.of(before.file()))) {
      site = SiteReader.find(requireNonNullElse(file, Path.of(before.file())));
    }
    String named =
        file != null && !site.scheduler().isEmpty() ? site.scheduler() : before.scheduler();
    site = site.withScheduler(Schedulers.checkedName(requireNonNullElse(scheduler, named)));
    boolean stays = file == null && site.scheduler().equals(before.scheduler());
    return site.withChosenQueue(requireNonNullElse(queue, stays ? before.chosenQueue() : ""))
        .with(
            requireNonNullElse(
                parallel,
                stays && before.parallel().isChosen() ? before.parallel() : site.parallel()));
  }
}
