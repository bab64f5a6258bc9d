package reprise.cli;

import java.io.IOException;
import java.util.Optional;
import reprise.job.Tools;
import reprise.launch.Dispatcher;
import reprise.launch.Observer;
import reprise.launch.Retry;
import reprise.launch.Supervisor;
import reprise.manifest.Intent;
import reprise.scheduler.SchedulerException;
import reprise.scheduler.Schedulers;
import reprise.store.Inventory;
import reprise.store.LaunchFolder;
import reprise.store.ResultsDirectory;
import reprise.store.ShownReport;
import reprise.toolchain.Toolchains;

/** What run, resume and watch share once they know what to complete. */
final class Launching {
  @FunctionalInterface
  private interface Dispatch {
    Optional<Inventory> submit(Intent intent) throws IOException;
  }

  private final ResultsDirectory directory;
  private final Observer observer = new ProgressDisplay();
  private final Dispatcher dispatcher;

  Launching(ResultsDirectory directory, Toolchains toolchains) throws IOException {
    this(directory, toolchains, Main.tools());
  }

  private Launching(ResultsDirectory directory, Toolchains toolchains, Tools tools) {
    this.directory = directory;
    dispatcher = new Dispatcher(directory, tools, toolchains, observer);
  }

  static int start(PlanOptions.Planned planned, LaunchOptions options) throws IOException {
    Tools tools = Main.tools();
    Intent intent = planned.plan().intent();
    // Writing the jobs finds what the scheduler or launcher cannot take, before anything is made.
    new Dispatcher(planned.directory(), tools, planned.toolchains(), Observer.SILENT).check(intent);
    ResultsDirectory directory = planned.directory().create();
    planned.plan().install(directory);
    var launching = new Launching(directory, planned.toolchains(), tools);
    return launching.launch(intent, options, launching.dispatcher::start);
  }

  int resume(Intent intent, LaunchOptions options) throws IOException {
    return launch(intent, options, dispatcher::resume);
  }

  private int launch(Intent intent, LaunchOptions options, Dispatch dispatch) throws IOException {
    String scheduler = intent.site().scheduler();
    boolean waits = options.wait || scheduler.equals(Schedulers.LOCAL);
    Interruption.arm(directory, scheduler);
    if (options.retryFailed) {
      Retry.setAsideCutRuns(directory, intent);
    }
    Optional<Inventory> settled = Optional.empty();
    try {
      settled =
          dispatch.submit(options.retryFailed ? Retry.ofFailedRuns(directory, intent) : intent);
    } catch (SchedulerException e) {
      if (e.kind() == SchedulerException.Kind.REFUSED) {
        throw e;
      }
      observer.notice(String.valueOf(e.getMessage()));
      // A watcher submits the rest later, but only of a launch that was recorded.
      Optional<LaunchFolder> latest = directory.latestLaunch();
      boolean isRecorded = latest.isPresent() && latest.get().intent().hasGoalOf(intent);
      if (!waits || !isRecorded) {
        observer.notice(
            "Not everything was submitted. Later, "
                + (isRecorded
                    ? "try: " + Terminal.command("resume", directory)
                    : "repeat this command."));
        return ExitCode.INCOMPLETE;
      }
    }
    if (settled.isPresent()) {
      return conclude(settled.get());
    }
    if (waits) {
      return watch();
    }
    Inventory inventory =
        Inventory.read(directory, directory.latestLaunch().orElseThrow().intent());
    if (inventory.isSettled()) {
      return Summary.print(directory);
    }
    Terminal.OUT.println(
        "Submitted. You can log out; the report will be "
            + Terminal.shown(new ShownReport(directory).page()));
    Terminal.say(
        "To follow it: "
            + Terminal.command("status", directory)
            + "   or   "
            + Terminal.command("watch", directory));
    return ExitCode.DONE;
  }

  int watch() throws IOException {
    return conclude(new Supervisor(directory, dispatcher, observer).supervise());
  }

  private int conclude(Inventory inventory) throws IOException {
    if (Interruption.hasHappened()) {
      return ExitCode.INCOMPLETE;
    }
    int code = inventory.isReported() ? Summary.print(directory) : ExitCode.INCOMPLETE;
    if (!inventory.isSettled()) {
      code = Math.max(code, ExitCode.INCOMPLETE);
      Terminal.say(
          "The campaign is incomplete. To go on: " + Terminal.command("resume", directory));
    } else if (inventory.cells().stream().anyMatch(cell -> !cell.progress().failed().isEmpty())) {
      Terminal.say(
          "To try the failed runs again: "
              + Terminal.command("resume", directory)
              + " --retry-failed");
    }
    return code;
  }
}
