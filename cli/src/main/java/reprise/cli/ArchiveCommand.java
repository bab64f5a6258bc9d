package reprise.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import reprise.archive.Archiver;
import reprise.report.Numbers;

@Command(
    name = "archive",
    description = "Packs a campaign, its inputs and its results into one zip file.",
    footer = {"", "Example: reprise archive results/study -o study.zip --traces"})
final class ArchiveCommand implements Callable<Integer> {
  @Mixin private DirectoryArgument argument = new DirectoryArgument();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The file to write.")
  private Path output = Path.of("");

  @Option(names = "--traces", description = "Packs every run's trace too.")
  private boolean withTraces;

  @Override
  public Integer call() throws IOException {
    int files = Archiver.pack(argument.openLaunched(), withTraces, output, Terminal::say);
    Terminal.OUT.println(
        "Packed "
            + Numbers.counted(files, "file")
            + " into the zip file "
            + output
            + " ("
            + Numbers.significant((double) Files.size(output) / 1e6, 2)
            + " MB).");
    return ExitCode.DONE;
  }
}
