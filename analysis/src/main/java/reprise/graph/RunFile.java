package reprise.graph;

import java.io.IOException;
import java.nio.file.Path;

/** The file that a run's graph comes from: a trace, or GraphML. */
public record RunFile(Path path) {
  public boolean isTrace() {
    return !path.toString().endsWith(".graphml");
  }

  public RunGraph read() throws IOException {
    return isTrace() ? GraphBuilder.build(path) : GraphMl.read(path);
  }

  public DetailedGraph readDetailed() throws IOException {
    return isTrace() ? GraphBuilder.timeline(path).details() : GraphMl.readDetailed(path);
  }
}
