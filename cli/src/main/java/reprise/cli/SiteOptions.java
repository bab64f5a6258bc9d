package reprise.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import reprise.scheduler.Schedulers;
import reprise.site.Site;
import reprise.site.SiteReader;
import reprise.yaml.Scalars;

/** The options that say where to run. */
final class SiteOptions {
  @Option(
      names = {"--scheduler", "-sc"},
      paramLabel = "local|slurm|lsf",
      description = "Overrides the site file's scheduler. 'unscheduled' is local.")
  private @Nullable String scheduler;

  @Option(
      names = {"--queue", "-q", "-sq"},
      paramLabel = "NAME",
      description = "Overrides the site file's queue.")
  @Nullable String queue;

  @Option(
      names = "--site",
      paramLabel = "FILE",
      description = "The site file. Default: reprise/site.yaml in your XDG config folder.")
  @Nullable Path file;

  @Nullable String scheduler() {
    return scheduler != null && scheduler.equalsIgnoreCase("unscheduled")
        ? Schedulers.LOCAL
        : scheduler;
  }

  Site site() throws IOException {
    Site site = SiteReader.find(file).withChosenQueue(queue == null ? "" : Scalars.word(queue));
    String named = requireNonNullElse(scheduler(), site.scheduler());
    return site.withScheduler(
        named.isEmpty() ? Schedulers.byDefault(System.getenv()) : Schedulers.checkedName(named));
  }
}
