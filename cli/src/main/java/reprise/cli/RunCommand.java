package reprise.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import reprise.launch.Dispatcher;
import reprise.launch.Observer;
import reprise.store.ResultsDirectory;

@Command(
    name = "run",
    description = "Runs a campaign, or whatever of it is not done yet.",
    footer = {"", "Example: reprise run study.yaml --set runs=50 --scheduler slurm"})
final class RunCommand implements Callable<Integer> {
  @Mixin private CampaignOptions campaign = new CampaignOptions();
  @Mixin private LaunchOptions options = new LaunchOptions();

  @Override
  public Integer call() throws IOException {
    CampaignOptions.Planned planned = campaign.plan();
    // Writing the jobs finds what the scheduler or launcher cannot take, before anything is made.
    new Dispatcher(planned.directory(), Main.tools(), planned.toolchains(), Observer.SILENT)
        .check(planned.plan().intent());
    ResultsDirectory directory = planned.directory().create();
    planned.plan().install(directory);
    return new Launching(directory, planned.toolchains()).start(planned.plan().intent(), options);
  }
}
