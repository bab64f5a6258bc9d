package reprise.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "run",
    description = "Runs a campaign, or whatever of it is not done yet.",
    footer = {
      "",
      "Example: reprise run study.yaml --set runs=50 --scheduler slurm",
      "         reprise run --runs 20 -- mpirun -np 4 ./solver in.dat",
      "         reprise run -cp message_race -p 20 -i 10 -r 100"
    })
final class RunCommand implements Callable<Integer> {
  @Mixin private CampaignArgument campaign = new CampaignArgument();
  @Mixin private PlanOptions planning = new PlanOptions();
  @Mixin private LaunchOptions options = new LaunchOptions();

  @Override
  public Integer call() throws IOException {
    return Launching.start(planning.plan(campaign.read(planning)), options);
  }
}
