package reprise.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** A real PBS or Flux that the tests have started, as one test sees it. */
abstract class InstalledCluster implements Cluster {
  final Workspace workspace;

  InstalledCluster(Workspace workspace, Path commands, String submitter) throws IOException {
    this.workspace = workspace;
    Path front = Files.createDirectories(workspace.root.resolve("front"));
    Files.copy(Workspace.RESOURCES.resolve("front-desk"), front.resolve(submitter));
    workspace.environment.put("REAL_COMMANDS", commands.toString());
    workspace.putFirstOnPath(commands);
    workspace.putFirstOnPath(front);
  }

  /** The minute is simply waited for. */
  @Override
  public void runOutOfTime(String id) {}

  @Override
  public Callable<?> loseNextReply() throws IOException {
    workspace.write("steer/lose-reply", "");
    return () -> null;
  }
}
