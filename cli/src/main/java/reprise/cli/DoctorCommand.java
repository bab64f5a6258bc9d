package reprise.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import reprise.doctor.Check;
import reprise.doctor.Doctor;
import reprise.yaml.Scalars;

@Command(
    name = "doctor",
    description =
        "Checks compiler, MPI, launcher, scheduler and shared directory with a real two-rank run.",
    footer = {"", "Example: reprise doctor --site cluster.yaml --nodes 2"})
final class DoctorCommand implements Callable<Integer> {
  @Mixin private SiteOptions where = new SiteOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "The folder to try for results. Default: the current one.")
  private Path folder = Path.of(".");

  @Option(
      names = "--nodes",
      paramLabel = "1|2",
      description = "With 2, the ranks run on two nodes.")
  private String nodes = "1";

  @Option(
      names = "--patience",
      paramLabel = "TIME",
      description = "How long the probe may queue and run. Default: 15m.")
  private String patience = "15m";

  @Override
  public Integer call() throws IOException {
    boolean isHealthy =
        new Doctor(where.site(), Main.tools(), DoctorCommand::print)
            .examine(folder, Scalars.count(1, 2).apply(nodes), Scalars.duration(patience));
    return isHealthy ? ExitCode.DONE : ExitCode.INCOMPLETE;
  }

  private static void print(Check check) {
    String text =
        (check.subject() + ": " + check.finding()).strip()
            + (check.hasPassed() ? "" : "\nTo mend it: " + check.remedy());
    Terminal.OUT.println((check.hasPassed() ? "ok      " : "FAILED  ") + text.indent(8).strip());
  }
}
