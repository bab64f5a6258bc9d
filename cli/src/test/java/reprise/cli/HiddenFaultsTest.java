package reprise.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs cases of hidden.c, each as a cell of its own. */
abstract class HiddenFaultsTest extends WarmWorkspaceTest {
  /** Each case is its name, and then maybe further keys of its experiment. */
  Workspace.Outcome run(int expectedCode, String... cases) throws Exception {
    Prerequisites.mpi();
    workspace.compile("mpicc", "hidden.c");
    workspace.write(
        "c.yaml",
        Arrays.stream(cases)
            .map(
                text ->
                    "- {processes: 3, command: './hidden %1$s ${run}', name: %2$s}\n"
                        .formatted(text.replaceFirst(",.*", ""), text))
            .collect(joining("", "runs: 2\nexperiments:\n", "")));
    return workspace.reprise(expectedCode, "run", "c.yaml", "-o", "out", "--wait");
  }

  JsonNode cell(String name) throws IOException {
    return workspace
        .json("out/results.json")
        .get("cells")
        .valueStream()
        .filter(cell -> cell.get("experiment").asText().equals(name))
        .findAny()
        .orElseThrow();
  }

  /** The verdict, the matching, the values and the outputs. */
  String factsOf(String name) throws IOException {
    JsonNode cell = cell(name);
    return Stream.of("verdict", "matching", "values", "outputs")
        .map(field -> cell.get(field).asText())
        .collect(joining(" "));
  }

  /** Each as the comment on its line, its cause, evidence, effect and reason. */
  List<String> sourcesOf(String name) throws IOException {
    List<String> lines = Files.readAllLines(Workspace.RESOURCES.resolve("hidden.c"));
    return cell(name)
        .get("sources")
        .valueStream()
        .map(
            source ->
                lines.get(source.get("line").asInt() - 1).replaceFirst(".*// ", "")
                    + Stream.of("cause", "evidence", "effect", "because")
                        .map(field -> " " + source.get(field).asText())
                        .collect(joining()))
        .toList();
  }

  static String placeOf(String comment) throws IOException {
    List<String> lines = Files.readAllLines(Workspace.RESOURCES.resolve("hidden.c"));
    return "hidden.c:"
        + IntStream.rangeClosed(1, lines.size())
            .filter(line -> lines.get(line - 1).endsWith("// " + comment))
            .findFirst()
            .orElseThrow();
  }
}
