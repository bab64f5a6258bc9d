package reprise.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** Executables that stand in for a scheduler's. stand-ins/jobs.bash explains their files. */
record StandIn(Workspace workspace) implements Cluster {
  private static final Path FOLDER = Workspace.RESOURCES.resolve("stand-ins");

  static StandIn install(Workspace workspace, String scheduler, String... commands)
      throws IOException {
    Path programs = Files.createDirectories(workspace.root.resolve("cluster/bin"));
    Files.copy(FOLDER.resolve("jobs.bash"), programs.resolve("jobs.bash"));
    for (String name : commands) {
      Files.copy(FOLDER.resolve(scheduler), programs.resolve(name));
    }
    Files.copy(FOLDER.resolve(scheduler), programs.resolve("end-job"));
    workspace.putFirstOnPath(programs);
    return new StandIn(workspace);
  }

  @Override
  public void cancel(String id) throws Exception {
    workspace.shell("end-job cancelled \"$1\"", id);
  }

  @Override
  public void runOutOfTime(String id) throws Exception {
    workspace.shell("end-job time \"$1\"", id);
  }

  @Override
  public void suspend(String id, int seconds) throws Exception {
    workspace.suspend("STAND_IN_JOB=" + id.replaceAll("\\D", ""), seconds);
  }

  @Override
  public void goDown() throws IOException {
    workspace.write("cluster/down", "");
  }

  @Override
  public Callable<?> loseNextReply() throws IOException {
    workspace.write("cluster/omit-once", "");
    workspace.write("cluster/lose-reply", "");
    return () -> null;
  }

  @Override
  public void limit(int arrayIndex, int jobs) throws IOException {
    workspace.write("cluster/max-array", "" + arrayIndex);
    workspace.write("cluster/max-jobs", "" + jobs);
  }

  @Override
  public void shrink() throws IOException {
    workspace.write("cluster/one-node", "");
  }

  @Override
  public List<String> jobNames() throws Exception {
    return workspace.shell("cat cluster/id.*/name").lines().toList();
  }
}
