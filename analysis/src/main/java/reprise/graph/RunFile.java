package reprise.graph;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import reprise.files.DamagedFileException;
import reprise.model.RunModel;
import reprise.model.Symbols;
import reprise.trace.TraceReader;

/**
 * Where a run is read from: GraphML, a trace, the folder of a failed run's traces, or a stored
 * model.
 *
 * @param folder holds the run's symbols
 */
public record RunFile(Path path, Path folder) {
  /**
   * A run whose graph is stored.
   *
   * @param origin where its details are to be read from now on
   */
  public record Stored(Execution execution, Path file, RunFile origin) {}

  public RunFile(Path path) {
    this(path, requireNonNull(path.toAbsolutePath().getParent()));
  }

  public boolean hasModel() {
    return !path.toString().endsWith(".graphml");
  }

  /** Stores the run at {@code target}, which may be its own path, unless that has been done. */
  public Stored storeIn(Path target) throws IOException {
    for (Path file : List.of(path, target)) {
      if (ModelFile.isAt(file) && ModelFile.checkHead(file)) {
        ModelFile.checkAll(file);
        return stored(ModelFile.readExecution(file), file);
      }
    }
    MatchedRun run = hasModel() ? match() : null;
    RunGraph graph = run == null ? GraphMl.read(path) : run.summary();
    ModelFile.publish(target, graph, run == null ? null : run.model);
    return stored(graph.execution(), target);
  }

  /** For a run that another job has just stored at {@code target}. It reads only the digests. */
  public Optional<Stored> findIn(Path target) throws IOException {
    return ModelFile.isAt(target) && ModelFile.checkHead(target)
        ? Optional.of(stored(ModelFile.readExecution(target), target))
        : Optional.empty();
  }

  private Stored stored(Execution execution, Path file) {
    return new Stored(execution, file, hasModel() ? new RunFile(file, folder) : this);
  }

  public RunModel readModel() throws IOException {
    if (!ModelFile.isAt(path)) {
      try {
        return TraceReader.read(path);
      } catch (DamagedFileException e) {
        // Another job may just have put the model in the trace's place.
        if (!ModelFile.isAt(path)) {
          throw e;
        }
      }
    }
    return ModelFile.readModel(path);
  }

  public IndexedRun index() throws IOException {
    MatchedRun run = match();
    return new IndexedRun(run, TimelineBuilder.build(run));
  }

  private MatchedRun match() throws IOException {
    return new MatchedRun(readModel(), Symbols.of(folder));
  }

  public DetailedGraph readDetailed() throws IOException {
    return hasModel() ? index().timeline().details() : GraphMl.readDetailed(path);
  }
}
