package reprise.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import reprise.directory.CellInventory;
import reprise.directory.Inventory;
import reprise.directory.JobEnd;
import reprise.directory.LaunchFolder;
import reprise.directory.LogTail;
import reprise.directory.ResultsDirectory;
import reprise.manifest.Launch;
import reprise.results.Failure;

/** Tells from what the probe's jobs left behind which part of a site is wrong. */
final class ProbeReview {
  private static final String PAIR_LAUNCHER_AND_MPI =
      "Set 'launcher' to the one that belongs to the MPI of 'mpicc', such as mpirun of the same"
          + " module, 'flux run', 'srun --mpi=pmix' for Open MPI or 'srun --mpi=pmi2' for MPICH.";

  private ProbeReview() {}

  /** Stops at the first fault, since each step needs the one before. */
  static List<Check> of(ResultsDirectory directory) throws IOException {
    LaunchFolder folder = directory.latestLaunch().orElseThrow();
    Launch.Job trace = folder.launch().jobs().get(0);
    if (!Files.exists(folder.log(trace, 1))) {
      return List.of(
          new Check(
              "shared directory",
              "the job wrote nothing in " + directory.root(),
              "Keep results on a file system that compute nodes can write to, and give it with"
                  + " -o."));
    }
    List<Check> checks =
        new ArrayList<>(
            List.of(Check.passed("shared directory", "jobs can write in " + directory.root())));
    Inventory inventory = Inventory.read(directory, folder.intent());
    checks.add(reviewRun(inventory.cells().get(0), folder, trace));
    if (checks.stream().allMatch(Check::hasPassed)) {
      Path log = folder.log(folder.launch().jobs().get(1), 0);
      checks.add(
          inventory.isReported()
              ? Check.passed("analysis", "the analysis job drew a report")
              : new Check(
                  "analysis",
                  "there is no report; " + log + " ends:\n" + LogTail.of(log),
                  "Compute nodes need Java 17: set 'java' or 'modules' under 'analysis' in the site"
                      + " file."));
    }
    return checks;
  }

  private static Check reviewRun(CellInventory cell, LaunchFolder folder, Launch.Job trace)
      throws IOException {
    String subject = "MPI";
    if (!cell.runs().isEmpty()) {
      return Check.passed(subject, "two ranks formed one world, and both were traced");
    }
    if (!cell.progress().attempts().isEmpty()) {
      Failure failure = cell.progress().attempts().get(0).describe(cell.cell().id());
      return new Check(
          subject,
          "the probe " + failure.cause() + "\n" + failure.logTail(),
          PAIR_LAUNCHER_AND_MPI);
    }
    Optional<JobEnd> end = folder.end(trace, 1);
    if (end.isEmpty()) {
      return new Check(
          subject,
          "the job ended before the probe did; its log ends:\n" + LogTail.of(folder.log(trace, 1)),
          "Check that 'modules' and 'setup' work on a compute node.");
    }
    return new Check(
        subject,
        end.get().message(),
        end.get().reason() == JobEnd.Reason.LAUNCHER
            ? "Mend the options of 'launcher'. " + PAIR_LAUNCHER_AND_MPI
            : "Make room on the disk, or ask for more 'memory'.");
  }
}
