package reprise.comparison;

import java.nio.file.Path;
import reprise.graph.Execution;
import reprise.graph.RunFile;

/** A run's number, its digests, the file that holds its graph, and the one that this came from. */
public record ComparedRun(int number, Execution execution, Path graphFile, RunFile origin) {
  /** A trace that was cut short differs from others for no fault of the program's. */
  boolean isConclusive() {
    return execution.gaps().stream().allMatch(gap -> gap.reason().differencesAreReal());
  }
}
