package reprise.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reprise.kernel.Kernel;
import reprise.slice.Slicing;
import reprise.stage.Reanalysis;

@Command(
    name = "analyze",
    description = "Compares runs that already exist.",
    footer = {"", "Example: reprise analyze old-runs -o results/old --kernel wl-logical_time-5"})
final class AnalyzeCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "PATH",
      description =
          "A folder of run*/event_graph.graphml, a results directory, or one of its cells.")
  private Path source = Path.of("");

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "Where the results go.")
  private Path output = Path.of("");

  @Option(
      names = "--kernel",
      paramLabel = "ID",
      split = ",",
      description = "A kernel; may be repeated. Default: wl-position-1.")
  private List<String> kernels = new ArrayList<>();

  @Option(
      names = "--slicing",
      paramLabel = "auto|barriers|collectives",
      description = "Where runs are cut. Default: barriers for GraphML and patterns, else auto.")
  private @Nullable Slicing slicing;

  @Override
  public Integer call() throws IOException {
    return Summary.print(
        new Reanalysis(kernels.stream().map(Kernel::parse).toList(), slicing)
            .analyse(source, output));
  }
}
