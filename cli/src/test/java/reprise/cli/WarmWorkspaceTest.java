package reprise.cli;

import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** For tests of campaigns that do not care in which process the analysis runs. */
abstract class WarmWorkspaceTest extends WorkspaceTest {
  private WarmAnalysis analysis;

  @BeforeEach
  void startAnalysis() throws Exception {
    analysis = new WarmAnalysis(workspace);
    workspace.analysisJava = analysis.java;
    workspace.site("");
  }

  /** For a test of the analysis job itself, or of what needs that job's variables. */
  void analyseInOwnProcess() throws IOException {
    workspace.analysisJava = null;
    workspace.site("");
  }

  @AfterEach
  void endAnalysis() throws IOException {
    analysis.close();
  }
}
