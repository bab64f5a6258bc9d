package reprise.cli;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;
import reprise.directory.ResultsDirectory;

/** The argument of the commands that act on a results directory. */
final class DirectoryArgument {
  @Parameters(index = "0", paramLabel = "DIR", description = "A results directory.")
  Path path = Path.of("");

  ResultsDirectory openLaunched() throws IOException {
    return ResultsDirectory.openLaunched(path);
  }
}
