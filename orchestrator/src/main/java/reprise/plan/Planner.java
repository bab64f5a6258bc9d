package reprise.plan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import reprise.campaign.Campaign;
import reprise.campaign.Step;
import reprise.campaign.Text;
import reprise.manifest.Intent;
import reprise.manifest.Origin;
import reprise.manifest.PlannedCell;
import reprise.manifest.PlannedStep;
import reprise.site.Site;
import reprise.storage.Fingerprint;
import reprise.store.LaunchFolder;
import reprise.store.ResultsDirectory;
import reprise.toolchain.Executable;
import reprise.toolchain.Toolchains;

/**
 * Turns a campaign into cells with fingerprints. It reads, and writes nothing but the user's cache.
 */
public final class Planner {
  private Planner() {}

  public static Plan plan(
      Campaign campaign, Site site, ResultsDirectory directory, Toolchains toolchains)
      throws IOException {
    var sources = new Sources(campaign, directory, toolchains);
    Map<String, Integer> twins = new HashMap<>();
    List<PlannedCell> cells = new ArrayList<>();
    for (Campaign.Cell cell : campaign.cells()) {
      List<Step> steps =
          Stream.concat(cell.experiment().steps().stream(), campaign.steps().stream())
              .filter(step -> step.after() != Step.After.CAMPAIGN)
              .toList();
      new CellPlanner(cell, site, sources)
          .plan(twins, plan(steps, cell.point(), site, sources))
          .ifPresent(cells::add);
    }
    List<PlannedStep> lastSteps =
        plan(
            campaign.steps().stream().filter(step -> step.after() == Step.After.CAMPAIGN).toList(),
            Map.of(),
            site,
            sources);
    sources.problems.throwIfAny();
    for (Path file : campaign.policyFiles()) {
      sources.keep(file);
    }

    String copy =
        ResultsDirectory.CAMPAIGNS
            + "/"
            + Fingerprint.of(HexFormat.of().formatHex(campaign.source().content()));
    sources.assets.put(
        copy, draft -> Files.write(draft.resolve("campaign.yaml"), campaign.source().content()));
    Optional<LaunchFolder> latest = directory.latestLaunch();
    int retryBefore = latest.isPresent() ? latest.get().intent().retryBefore() : 0;
    var intent =
        new Intent(
            Intent.FORMAT,
            campaign.name(),
            campaign.citation(),
            Origin.of(campaign, copy + "/campaign.yaml", List.copyOf(sources.origins.values())),
            campaign.analysis(),
            site,
            retryBefore,
            Intent.Allowance.AS_GIVEN,
            cells,
            lastSteps);
    return new Plan(intent, sources.assets);
  }

  /** Steps run in the analysis job, so their programs are looked for with its modules. */
  private static List<PlannedStep> plan(
      List<Step> steps, Map<String, String> point, Site site, Sources sources) throws IOException {
    var software =
        new Site.Software(site.analysis().modules(), List.of(), List.of(), List.of(), List.of());
    List<PlannedStep> planned = new ArrayList<>();
    for (Step step : steps) {
      sources.problems.check(
          step.place(),
          () -> {
            Map<String, String> variables = sources.toolchains.environment(software).variables();
            Executable program =
                sources.executable(
                    step.command().get(0).bind(point).resolve(variables), software, Map.of());
            var snapshot = new Snapshot(sources.digests);
            var arguments = new ArgumentFiles(sources, "step " + step.name(), snapshot);
            for (Text argument : step.command().subList(1, step.command().size())) {
              arguments.add(argument.bind(point), variables);
            }
            sources.ship(snapshot);
            String fingerprint =
                Fingerprint.of(
                    program.digest(),
                    Fingerprint.ofAll(arguments.meanings),
                    Fingerprint.ofMap(snapshot.ingredients()));
            planned.add(
                new PlannedStep(
                    step.name(),
                    step.after(),
                    fingerprint,
                    program.path(),
                    arguments.arguments,
                    snapshot.filesPath()));
          });
    }
    return planned;
  }
}
