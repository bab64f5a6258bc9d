package reprise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A campaign of steered.c, with the means to steer it and to check that no run was lost or
 * repeated.
 */
final class Study {
  private static final String CAMPAIGN =
      """
      name: study
      runs: %s
      experiments:
        - name: solver
          command: [./steered, "${run}"]
          processes: 2
          follow_ups: 0
      """;

  private final Workspace workspace;
  private final Map<Integer, String> seenFinished = new TreeMap<>();
  private final Map<Integer, Long> startsWhenSeen = new HashMap<>();

  String directory = "out";

  Study(Workspace workspace, int runs, String... moreLines) throws Exception {
    Prerequisites.mpi();
    this.workspace = workspace;
    workspace.compile("mpicc", "steered.c");
    workspace.write(
        "study.yaml", CAMPAIGN.formatted(runs) + String.join("\n", moreLines).indent(4));
  }

  String[] runArguments(String... more) {
    return Stream.concat(Stream.of("run", "study.yaml", "-o", directory), Arrays.stream(more))
        .toArray(String[]::new);
  }

  Workspace.Outcome run(int expectedCode, String... more) throws Exception {
    return workspace.reprise(expectedCode, runArguments(more));
  }

  Workspace.Started start(String... more) throws IOException {
    return workspace.startReprise(runArguments(more));
  }

  Workspace.Outcome resume(int expectedCode, String... more) throws Exception {
    return workspace.reprise(
        expectedCode,
        Stream.concat(Stream.of("resume", directory, "--wait"), Arrays.stream(more))
            .toArray(String[]::new));
  }

  /** The order is hold, fail or hang. */
  void tell(String order, int... runs) throws IOException {
    for (int run : runs) {
      workspace.write("steer/" + order + "-" + run, "");
    }
  }

  void release(String order, int... runs) throws IOException {
    for (int run : runs) {
      Files.delete(workspace.root.resolve("steer/" + order + "-" + run));
    }
  }

  /** The number of each run that was started, as often as it was. */
  List<Integer> started() throws IOException {
    Path ledger = workspace.root.resolve("steer/ledger");
    return Files.exists(ledger)
        ? Files.readAllLines(ledger).stream().map(Integer::parseInt).toList()
        : List.of();
  }

  void awaitStartOf(int run) throws Exception {
    Workspace.await("run " + run + " has started", () -> started().contains(run));
  }

  Path path(String name) {
    return workspace.root.resolve(directory).resolve(name);
  }

  Path runFile(int run, String name) {
    return path(String.format(Locale.ROOT, "cells/solver-p2/run-%03d/%s", run, name));
  }

  JsonNode result() throws IOException {
    return workspace.json(path("results.json").toString()).at("/cells/0");
  }

  /** Notes the runs that have finished by now. They must come through whatever happens next. */
  Set<Integer> noteFinished() throws IOException {
    for (int run : Set.copyOf(started())) {
      if (Files.exists(runFile(run, "run.txt")) && !seenFinished.containsKey(run)) {
        seenFinished.put(run, Files.readString(runFile(run, "run.txt")));
        startsWhenSeen.put(run, starts(run));
      }
    }
    return seenFinished.keySet();
  }

  private long starts(int run) throws IOException {
    return started().stream().filter(number -> number == run).count();
  }

  void assertComplete(int runs) throws Exception {
    for (Map.Entry<Integer, String> run : seenFinished.entrySet()) {
      assertThat(runFile(run.getKey(), "run.txt"))
          .as("run %s was kept", run.getKey())
          .hasContent(run.getValue());
      assertThat(starts(run.getKey()))
          .as("starts of run %s", run.getKey())
          .isEqualTo(startsWhenSeen.get(run.getKey()));
    }
    assertThat(result().get("runs").asInt()).isEqualTo(runs);
    assertThat(result().get("failed_attempts").asInt()).isZero();
    List<String> pairs =
        workspace
            .reprise(0, "export", directory, "distances")
            .out()
            .lines()
            .skip(1)
            .map(row -> row.replaceAll(",[^,]*$", ""))
            .toList();
    assertThat(pairs).hasSize(runs * (runs - 1) / 2).doesNotHaveDuplicates();
  }

  /** Runs the campaign, and holds each of its runs until all have started. */
  void assertRunsMeet(int runs, String... options) throws Exception {
    int[] all = IntStream.rangeClosed(1, runs).toArray();
    tell("hold", all);
    Workspace.Started driver = start(options);
    Workspace.await("all runs have started", () -> started().size() == runs);
    release("hold", all);
    driver.finish().expect(0);
    assertEachRanOnce(runs);
  }

  void assertEachRanOnce(int runs) throws Exception {
    assertComplete(runs);
    assertThat(started())
        .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(1, runs).boxed().toList());
  }
}
