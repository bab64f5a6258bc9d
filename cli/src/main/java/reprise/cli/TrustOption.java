package reprise.cli;

import picocli.CommandLine.Option;

/** The option of the commands that run what an archive holds. */
final class TrustOption {
  @Option(
      names = {"-y", "--yes"},
      description = "Runs an archive's commands without asking.")
  boolean isTrusted;
}
