package reprise.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import reprise.directory.ResultsDirectory;
import reprise.manifest.Intent;
import reprise.plan.Resumption;
import reprise.toolchain.Toolchains;

@Command(
    name = "resume",
    description = "Does what a launched campaign still lacks. It needs no campaign file.",
    footer = {"", "Example: reprise resume results/study --wait"})
final class ResumeCommand implements Callable<Integer> {
  @Mixin private DirectoryArgument argument = new DirectoryArgument();
  @Mixin private SiteOptions where = new SiteOptions();
  @Mixin private LaunchOptions options = new LaunchOptions();

  @Override
  public Integer call() throws IOException {
    ResultsDirectory directory = argument.openLaunched();
    var toolchains = new Toolchains(Terminal::say);
    Intent intent = Resumption.of(directory, where.choices(), toolchains);
    return new Launching(directory, toolchains).resume(intent, options);
  }
}
