package reprise.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import reprise.directory.ResultsDirectory;
import reprise.manifest.Intent;
import reprise.toolchain.Toolchains;

@Command(
    name = "watch",
    description = "Waits for the report and resubmits lost work. Ending it harms nothing.",
    footer = {"", "Example: reprise watch results/study"})
final class WatchCommand implements Callable<Integer> {
  @Mixin private DirectoryArgument argument = new DirectoryArgument();

  @Override
  public Integer call() throws IOException {
    ResultsDirectory directory = argument.openLaunched();
    Intent launched = directory.latestLaunch().orElseThrow().intent();
    Interruption.arm(directory, launched.site());
    var launching = new Launching(directory, new Toolchains(Terminal::say));
    return launching.watch(launched);
  }
}
