package reprise.cli;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import reprise.directory.DamageMarks;
import reprise.files.BadInputException;
import reprise.files.DamagedFileException;
import reprise.files.FileErrors;
import reprise.job.Tools;
import reprise.scheduler.SchedulerException;
import reprise.text.Shell;

/** The {@code reprise} command. */
@Command(
    name = "reprise",
    description = "Runs an MPI experiment many times, and tells whether and where the runs differ.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    usageHelpWidth = 100,
    footer = {"", "Example: reprise run --runs 20 -- mpirun -np 4 ./solver in.dat"})
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          InitCommand.class,
          RunCommand.class,
          PlanCommand.class,
          StatusCommand.class,
          WatchCommand.class,
          ShowCommand.class,
          LogsCommand.class,
          ReplayCommand.class,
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
          TaskCommand.class);

  private Main() {}

  /**
   * Reading a command's options takes time, so those that are not wanted get only a name and a
   * summary.
   */
  static CommandLine commandLine(Predicate<String> isWanted) {
    var root = new CommandLine(new Main());
    for (Class<?> type : COMMANDS) {
      Command command = type.getAnnotation(Command.class);
      CommandSpec summary = CommandSpec.create();
      summary.usageMessage().description(command.description()).hidden(command.hidden());
      root.addSubcommand(
          command.name(), new CommandLine(isWanted.test(command.name()) ? type : summary));
    }
    return root;
  }

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Log every command that Reprise runs.")
  void setVerbose(boolean verbose) {
    Logging.showCommands(verbose);
  }

  public static void main(String[] arguments) {
    // No option is a date or a database, and picocli would load the classes of both.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.setProperty("picocli.disable.closures", "true");
    var commandLine =
        commandLine(Arrays.asList(arguments)::contains)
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
    if (error instanceof DamagedFileException damage) {
      DamageMarks.leave(damage)
          .ifPresent(
              root ->
                  Terminal.say(
                      "To make it again: reprise resume " + Shell.quote(Terminal.shown(root))));
    }
    boolean isRefused =
        error instanceof SchedulerException refusal
            && refusal.kind() == SchedulerException.Kind.REFUSED;
    return error instanceof BadInputException || isRefused
        ? ExitCode.BAD_INPUT
        : ExitCode.INCOMPLETE;
  }

  /** The jar and scripts that jobs will use. */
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
