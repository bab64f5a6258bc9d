package reprise.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import reprise.archive.ReportedLaunch;
import reprise.campaign.Campaign;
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
  @Mixin private BaselineOption against = new BaselineOption();

  @Override
  public Integer call() throws IOException {
    try (ReportedLaunch baseline = against.open()) {
      options.wait |= baseline != null;
      return run(baseline);
    }
  }

  private int run(@Nullable ReportedLaunch baseline) throws IOException {
    var input = new TypedInput(Terminal::say);
    while (true) {
      Campaign read = campaign.read(planning, input);
      PlanOptions.Planned planned = planning.plan(read, against.outputFor(read, planning));
      int code =
          Launching.start(planned, options, input::hasGrown, campaign.leavesRunsOpen(planning));
      if (Interruption.hasHappened()) {
        return code;
      }
      if (!input.hasGrown()) {
        return baseline == null ? code : Math.max(code, against.check(baseline, planned));
      }
      Terminal.say("More standard input has come since the launch, so the runs are made again.");
    }
  }
}
