package reprise.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reprise.campaign.AnalysisReader;
import reprise.comparison.Analysis;
import reprise.directory.ResultsDirectory;
import reprise.stage.Reanalysis;

@Command(
    name = "analyze",
    description = "Compares runs that already exist.",
    footer = {"", "Example: reprise analyze old-runs -o results/old --kernel wl-logical_time-5"})
final class AnalyzeCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "PATH",
      description =
          "A results directory, one of its cells, a folder of run*/event_graph.graphml, or a"
              + " kdts.pkl.")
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
      description =
          "A kernel, or ANACIN-X's JSON file of them; may be repeated. Default: wl-position-1.")
  private List<String> kernels = new ArrayList<>();

  @Option(
      names = "--slicing",
      paramLabel = "RULE",
      description =
          "auto, barriers, collectives, ANACIN-X's JSON file, or a rule such as '{policy: windows,"
              + " wall: 100ms}'.")
  private @Nullable String slicing;

  @Option(
      names = "--flag",
      paramLabel = "RULE",
      description =
          "How to flag slices: a policy such as largest, '{policy: median_above, threshold: 50}',"
              + " or ANACIN-X's JSON file; may be repeated.")
  private List<String> flags = new ArrayList<>();

  @Option(
      names = "--runs",
      paramLabel = "LIST",
      description = "The runs to measure, as in 1-20,25.")
  private List<String> runs = new ArrayList<>();

  @Option(names = "--slices", paramLabel = "LIST", description = "The slices to measure.")
  private List<String> slices = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    Analysis analysis =
        AnalysisReader.ofOptions(
            new TreeMap<>(
                Map.of(
                    "kernels",
                    kernels,
                    "slicing",
                    Stream.ofNullable(slicing).toList(),
                    "flags",
                    flags,
                    "runs",
                    runs,
                    "slices",
                    slices)),
            key -> "--" + key.replaceFirst("(kernel|flag)s", "$1"));
    ResultsDirectory directory = new Reanalysis(analysis).analyse(source, output);
    return SummaryPrinter.print(directory, directory.root());
  }
}
