package reprise.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reprise.campaign.Campaign;
import reprise.campaign.CampaignReader;
import reprise.campaign.CellIds;
import reprise.plan.Plan;
import reprise.plan.Planner;
import reprise.site.Site;
import reprise.store.ResultsDirectory;
import reprise.toolchain.Toolchains;

/** The arguments that run and plan share. */
final class CampaignOptions {
  @Parameters(paramLabel = "CAMPAIGN.yaml", description = "The campaign file.")
  private Path file = Path.of("");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "The results directory. Default: results/NAME.")
  private @Nullable Path output;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Overrides a setting, as in runs=5 or EXPERIMENT.processes=[4,8].")
  private List<String> settings = new ArrayList<>();

  @Mixin private SiteOptions where = new SiteOptions();

  /** A plan, and the directory that it is for, which may not exist yet. */
  record Planned(Plan plan, ResultsDirectory directory, Toolchains toolchains) {}

  Planned plan() throws IOException {
    Campaign campaign = CampaignReader.read(file, settings);
    Site site = where.site();
    ResultsDirectory directory =
        ResultsDirectory.intendedFor(
            ResultsDirectory.Kind.CAMPAIGN,
            requireNonNullElse(output, Path.of("results", CellIds.safe(campaign.name()))));
    var toolchains = new Toolchains(Terminal::say);
    return new Planned(Planner.plan(campaign, site, directory, toolchains), directory, toolchains);
  }
}
