package reprise.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import reprise.scheduler.Schedulers;
import reprise.site.Parallelism;
import reprise.site.Site;
import reprise.site.SiteChoices;
import reprise.yaml.Scalars;

/** The options that say where to run. */
final class SiteOptions {
  @Option(
      names = {"--scheduler", "-sc"},
      paramLabel = "NAME",
      description =
          "local, slurm, lsf, pbs or flux, in place of the site file's. 'unscheduled' is local.")
  private @Nullable String scheduler;

  @Option(
      names = {"--queue", "-q", "-sq"},
      paramLabel = "NAME",
      description = "Overrides the site file's queue.")
  private @Nullable String queue;

  @Option(
      names = "--site",
      paramLabel = "FILE",
      description = "The site file. Default: reprise/site.yaml in your XDG config folder.")
  private @Nullable Path file;

  @Option(
      names = "--parallel",
      paramLabel = "N|auto",
      description = "Makes this many runs side by side, each on cores of its own. Default: 1.")
  private @Nullable String parallel;

  SiteChoices choices() {
    return new SiteChoices(
        file,
        "unscheduled".equalsIgnoreCase(scheduler) ? Schedulers.LOCAL : scheduler,
        queue == null ? null : Scalars.word(queue),
        parallel == null ? null : Parallelism.parse(parallel, true));
  }

  Site site() throws IOException {
    return choices().site();
  }
}
