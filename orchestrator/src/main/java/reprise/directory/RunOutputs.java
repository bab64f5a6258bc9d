package reprise.directory;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import reprise.graph.ModelFile;
import reprise.output.RunOutput;

/** Opens the results of a stored run. */
public final class RunOutputs {
  private RunOutputs() {}

  /** The folder may be a copy that lacks the trace. */
  public static RunOutput of(Path folder) throws IOException {
    RunRecord record = RunRecord.read(folder);
    Path model = record.modelIn(folder);
    return RunOutput.of(
        folder,
        record.hasOnePrinter(),
        record.circumstances(),
        ModelFile.isAt(model) ? ModelFile.readProcesses(model) : List.of());
  }
}
