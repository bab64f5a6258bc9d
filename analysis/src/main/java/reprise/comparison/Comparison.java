package reprise.comparison;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.files.Json;
import reprise.flag.Flagged;
import reprise.graph.AnalysisVersion;
import reprise.graph.Execution;
import reprise.profile.Profile;
import reprise.source.Source;

/**
 * What the kernel stage finds in a cell's finished runs.
 *
 * @param runsDiffer whether two runs differ whose traces can prove it
 * @param distinctMatchings 0 where the source does not tell posted receives apart
 * @param gaps what the traces do not show
 * @param distanceNotes how the runs were cut and chosen for the kernels
 */
public record Comparison(
    int format,
    int analysisVersion,
    int runs,
    int distinctExecutions,
    boolean runsDiffer,
    int distinctMatchings,
    Execution.Counts totals,
    List<String> gaps,
    List<String> notes,
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> distanceNotes,
    @Nullable Profile profile,
    List<KernelResult> kernels,
    List<Flagged> flagged,
    List<Source> sources) {
  public static final int FORMAT = 1;
  public static final String FILE = "comparison.json";
  public static final Comparison OF_NO_RUNS = without(0, List.of());

  /** For runs of which no event is known. */
  static Comparison without(int runs, List<String> gaps) {
    return new Comparison(
        FORMAT,
        AnalysisVersion.CURRENT,
        runs,
        0,
        false,
        0,
        Execution.Counts.NONE,
        gaps,
        List.of(),
        List.of(),
        null,
        List.of(),
        List.of(),
        List.of());
  }

  void write(Views views, Path folder) throws IOException {
    Files.writeString(folder.resolve(Views.FILE), Json.text(views));
    Files.writeString(folder.resolve(FILE), Json.text(this));
  }

  public static Comparison read(Path folder) throws IOException {
    return Json.read(folder.resolve(FILE), Comparison.class, FORMAT);
  }
}
