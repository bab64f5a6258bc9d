package reprise.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import reprise.results.Failure;
import reprise.storage.Folders;
import reprise.trace.LastPositions;
import reprise.trace.Symbols;

/** The runs of one fingerprint. */
public record CellFolder(Path path) {
  public static final String TRACE = "trace.bin";
  public static final String GRAPH = "graph.bin";

  private static final Pattern RUN = Pattern.compile("run-([0-9]{3,9})");
  private static final Pattern FAILED = Pattern.compile("run-([0-9]{3,9})\\.launch-([0-9]{4,9})");

  /** An attempt that the program itself ended badly. */
  public record FailedAttempt(int run, int launch, Path folder) {
    public RunRecord record() throws IOException {
      return RunRecord.read(folder);
    }

    /** For a report, which names the log by the cell's link. */
    public Failure describe(String cellId) throws IOException {
      // Many programs, LAMMPS among them, print their last words on standard output.
      String said = LogTail.of(folder.resolve("stderr.log"));
      String printed = LogTail.of(folder.resolve("stdout.log"), 5);
      String tail = printed.isEmpty() ? said : (said + "\n[end of stdout.log]\n" + printed).strip();
      return new Failure(
          run,
          FailureCause.of(record(), LogTail.of(folder.resolve("stderr.log"), 100)),
          LastPositions.describe(folder.resolve("traces"), Symbols.of(folder)),
          "cells/" + cellId + "/failed/" + folder.getFileName() + "/stderr.log",
          tail);
    }
  }

  public Path run(int number) {
    String digits = String.valueOf(number);
    return path.resolve("run-" + "0".repeat(Math.max(0, 3 - digits.length())) + digits);
  }

  /** Of the runs from 1 to {@code planned}. */
  BitSet finishedRuns(int planned) throws IOException {
    var finished = new BitSet();
    Folders.unsortedNames(path).stream()
        .map(RUN::matcher)
        .filter(Matcher::matches)
        .mapToInt(name -> Integer.parseInt(name.group(1)))
        .filter(run -> run >= 1 && run <= planned)
        .forEach(finished::set);
    return finished;
  }

  List<FailedAttempt> failedAttempts(int planned) throws IOException {
    Path failed = path.resolve("failed");
    return Folders.names(failed).stream()
        .map(FAILED::matcher)
        .filter(Matcher::matches)
        .map(
            name ->
                new FailedAttempt(
                    Integer.parseInt(name.group(1)),
                    Integer.parseInt(name.group(2)),
                    failed.resolve(name.group())))
        .filter(attempt -> attempt.run() <= planned)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  public Path comparisons() {
    return path.resolve("comparisons");
  }

  /** Frees a damaged run's place, so that it is traced again. */
  public void setAside(Path run) throws IOException {
    try {
      Files.move(
          run,
          Files.createDirectories(path.resolve("damaged"))
              .resolve(run.getFileName() + "." + UUID.randomUUID()));
    } catch (NoSuchFileException e) {
      // Another process has done it.
    }
  }
}
