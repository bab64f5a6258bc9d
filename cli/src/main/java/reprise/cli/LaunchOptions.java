package reprise.cli;

import picocli.CommandLine.Option;

/** The options of the commands that submit. */
final class LaunchOptions {
  @Option(
      names = "--wait",
      description = "Stay until the report is there, and resubmit lost work. Local runs always do.")
  boolean wait;

  @Option(names = "--retry-failed", description = "Try again the runs that failed or timed out.")
  boolean retryFailed;
}
