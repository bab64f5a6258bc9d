package reprise.stage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import reprise.directory.Inventory;
import reprise.directory.LogTail;
import reprise.directory.ResultsDirectory;
import reprise.directory.StepPlaces;
import reprise.files.BadInputException;
import reprise.files.Folders;
import reprise.files.Publication;
import reprise.manifest.PlannedStep;
import reprise.process.Processes;
import reprise.scheduler.Commands;
import reprise.text.Shell;

/** Runs the user's steps that are not done yet, each in a new folder of its own. */
final class StepRunner {
  private static final Duration AS_LONG_AS_THE_JOB = Duration.ofDays(3650);

  private StepRunner() {}

  /** Stops at the first that fails, since later ones may need it, and says why. */
  static Optional<String> run(Inventory inventory, Consumer<String> log) throws IOException {
    for (StepPlaces.Task task : StepPlaces.of(inventory)) {
      Path failed = task.folder().resolveSibling(task.folder().getFileName() + ".failed");
      try {
        Publication.folder(
            task.folder(),
            draft -> {
              log.accept("step " + task.step().name() + " after " + task.subject());
              Folders.delete(failed);
              int exitCode = execute(inventory.directory(), task, draft);
              if (exitCode != 0) {
                Files.move(draft, failed);
                throw new BadInputException("exited with code " + exitCode);
              }
            });
      } catch (BadInputException e) {
        Path stderr = failed.resolve("stderr.log");
        return Optional.of(
            "The step "
                + task.step().name()
                + " after "
                + task.subject()
                + " failed: "
                + e.getMessage()
                + "\n"
                + LogTail.of(stderr).indent(4)
                + "  Log: "
                + stderr);
      }
      inventory.directory().link(task.link(), task.folder());
    }
    return Optional.empty();
  }

  private static int execute(ResultsDirectory directory, StepPlaces.Task task, Path folder)
      throws IOException {
    PlannedStep step = task.step();
    String copyInputs =
        step.inputs().isEmpty()
            ? ""
            : "cp -R " + Shell.quote(directory.resolve(step.inputs()) + "/.") + " . && ";
    List<String> words =
        new ArrayList<>(
            List.of(
                "bash",
                "-pc",
                "exec >stdout.log 2>stderr.log; " + copyInputs + "exec \"$@\"",
                "step",
                step.executable()));
    step.arguments()
        .forEach(argument -> words.add(argument.bind(task.variables()).resolve(System.getenv())));
    return Processes.run(
            Commands.Request.of(words, environment -> environment.putAll(task.environment())),
            folder,
            AS_LONG_AS_THE_JOB)
        .exitCode();
  }
}
