package reprise.cli;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import reprise.job.Tools;
import reprise.scheduler.SchedulerException;
import reprise.storage.BadInputException;
import reprise.storage.FileErrors;

/** The {@code reprise} command. */
@Command(
    name = "reprise",
    description = "Runs an MPI experiment many times, and tells whether and where the runs differ.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    usageHelpWidth = 100,
    footer = {"", "Example: reprise run --runs 20 -- mpirun -np 4 ./solver in.dat"},
    subcommands = {
      InitCommand.class,
      RunCommand.class,
      PlanCommand.class,
      StatusCommand.class,
      WatchCommand.class,
      LogsCommand.class,
      ResumeCommand.class,
      CancelCommand.class,
      CleanCommand.class,
      ReproduceCommand.class,
      ArchiveCommand.class,
      CompareCommand.class,
      ScheduleCommand.class,
      AnalyzeCommand.class,
      ExportCommand.class,
      DoctorCommand.class,
      TaskCommand.class
    })
public final class Main {
  Main() {}

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Log every command that Reprise runs.")
  void setVerbose(boolean verbose) {
    Logging.showCommands(verbose);
  }

  public static void main(String[] arguments) {
    var commandLine =
        new CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setOut(Terminal.OUT)
            .setErr(Terminal.ERR)
            .setExecutionExceptionHandler((error, unused, parsed) -> explain(error));
    int code = commandLine.execute(arguments);
    Terminal.OUT.flush();
    Interruption.disarm();
    System.exit(code);
  }

  /** Only a fault of Reprise's own ends in a stack trace. */
  private static int explain(Exception error) throws Exception {
    if (error instanceof InvalidPathException path) {
      Terminal.say(
          "'" + path.getInput() + "' cannot be a file name in this locale; set LC_ALL=C.UTF-8");
      return ExitCode.BAD_INPUT;
    }
    if (!(error instanceof IOException || error instanceof BadInputException)) {
      throw error;
    }
    if (!Interruption.hasHappened()) {
      Terminal.say(FileErrors.describe(error));
    }
    boolean isRefused =
        error instanceof SchedulerException refusal
            && refusal.kind() == SchedulerException.Kind.REFUSED;
    return error instanceof BadInputException || isRefused
        ? ExitCode.BAD_INPUT
        : ExitCode.INCOMPLETE;
  }

  /** The jar and runner that jobs will use. */
  static Tools tools() throws IOException {
    return new Tools(jar());
  }

  static Path jar() {
    return Path.of(System.getProperty("java.class.path"));
  }

  /** Answers {@code --version}. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"reprise " + Tools.version()};
    }
  }
}
