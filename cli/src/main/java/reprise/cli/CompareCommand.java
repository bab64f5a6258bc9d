package reprise.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import reprise.archive.Changes;
import reprise.archive.Outcome;

@Command(
    name = "compare",
    description = "Says what changed between two results directories or archives.",
    footer = {"", "Example: reprise compare results/before results/after"})
final class CompareCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "DIR_A", description = "The earlier results.")
  private Path before = Path.of("");

  @Parameters(index = "1", paramLabel = "DIR_B", description = "The later ones.")
  private Path after = Path.of("");

  @Override
  public Integer call() throws IOException {
    Changes.between(Outcome.read(before), Outcome.read(after)).forEach(Terminal.OUT::println);
    return ExitCode.DONE;
  }
}
