package reprise.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import reprise.typed.TypedInput;

@Command(
    name = "run",
    description =
        "Runs a campaign, or whatever of it is not done yet. A typed line always runs anew.",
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
    var input = new TypedInput(Terminal::say);
    while (true) {
      int code =
          Launching.start(planning.plan(campaign.read(planning, input)), options, input::hasGrown);
      if (!input.hasGrown() || Interruption.hasHappened()) {
        return code;
      }
      Terminal.say("More standard input has come since the launch, so the runs are made again.");
    }
  }
}
