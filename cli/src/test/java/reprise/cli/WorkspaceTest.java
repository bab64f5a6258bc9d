package reprise.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a workspace, and ends whatever it started there. */
abstract class WorkspaceTest {
  Workspace workspace;

  @BeforeEach
  void openWorkspace(@TempDir Path folder) throws IOException {
    workspace = new Workspace(folder);
    workspace.site("");
  }

  @AfterEach
  void closeWorkspace() {
    workspace.close();
  }
}
