package reprise.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reprise.files.BadInputException;

class GraphMlTest {
  private static final String KEYS =
      """
      <key id="t" for="node" attr.name="event_type"/><key id="p" for="node" attr.name="process_id"/>
      <key id="l" for="node" attr.name="logical_time"/>
      """;

  @TempDir Path folder;

  private RunGraph read(String prolog, String body) throws IOException {
    return GraphMl.read(
        Files.writeString(
            folder.resolve("g.graphml"),
            prolog
                + "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">"
                + KEYS
                + "<graph>"
                + body
                + "</graph></graphml>"));
  }

  private static String node(String id, String type, String rank, String time) {
    return "<node id='%s'><data key='t'>%s</data><data key='p'>%s</data><data key='l'>%s</data></node>\n"
        .formatted(id, type, rank, time);
  }

  private static String edge(String source, String target) {
    return "<edge source='%s' target='%s'/>".formatted(source, target);
  }

  @Test
  void keepsTheFilesEdgesAndTimesWhateverItsOrder() throws IOException {
    EventGraph graph =
        read(
                "",
                edge("s", "r")
                    + node("r", "recv", "1.0", "1e+06")
                    + node("b1", "", "1", "1")
                    + node("s", "send", "0", "7")
                    + node("b0", "", "0", "1")
                    + edge("b0", "s")
                    + edge("b0", "b1"))
            .graph();

    assertThat(IntStream.range(0, 4).mapToObj(graph::kind))
        .containsExactly(
            VertexKind.COLLECTIVE, VertexKind.SEND, VertexKind.COLLECTIVE, VertexKind.RECEIVE);
    assertThat(graph.logicalTimes()).containsExactly(1, 7, 1, 1_000_000);
    assertThat(IntStream.range(0, 4).filter(graph::followsPrevious)).containsExactly(1);
    assertThat(
            IntStream.range(0, graph.links())
                .mapToObj(link -> graph.source(link) + ">" + graph.target(link)))
        .containsExactly("0>2", "1>3");
  }

  @Test
  void barriersThatNotAllRanksShareCutNothing() throws IOException {
    EventGraph graph =
        read("", node("a", "barrier", "0", "1") + node("b", "init", "1", "0")).graph();

    assertThat(graph.synchronisesWorld(0)).isFalse();
  }

  @Test
  void namesWhatIsWrong() {
    assertThatThrownBy(() -> read("", node("a", "init", "0", "0") + edge("a", "ghost")))
        .hasMessageContaining("g.graphml")
        .hasMessageContaining("ghost");
    assertThatThrownBy(() -> read("", node("a", "init", "0.5", "0")))
        .hasMessageContaining("g.graphml:3: process_id must be a whole number");
    assertThatThrownBy(() -> read("", node("a", "init", "0", "0") + node("a", "init", "1", "0")))
        .hasMessageContaining("defined twice");
    assertThatThrownBy(() -> read("", "<node"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("not valid GraphML");
    assertThatThrownBy(() -> read("", "")).hasMessageContaining("no GraphML nodes");
  }

  @Test
  void loadsNoExternalEntity() throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "hunter2");
    String prolog = "<!DOCTYPE graphml [<!ENTITY e SYSTEM '" + secret.toUri() + "'>]>";

    assertThatThrownBy(() -> read(prolog, node("a", "init", "&e;", "0")))
        .isInstanceOf(BadInputException.class)
        .hasMessageNotContaining("hunter2");
  }

  @Property(seed = "16", tries = 300)
  void aDamagedFileIsNamedOrIsStillAGraph(@ForAll long seed) throws IOException {
    Path damaged = Files.createTempFile("graph", ".graphml");
    var random = new Random(seed);
    DetailedGraph run = new SimulatedRun(seed, 2, 12).trace.timeline().details();
    GraphMlWriter.write(run, damaged);
    assertThat(GraphMl.read(damaged).graph().logicalTimes()).isEqualTo(run.graph().logicalTimes());
    byte[] content = Files.readAllBytes(damaged);
    boolean isCut = random.nextBoolean();
    content[random.nextInt(content.length)] = (byte) random.nextInt();
    Files.write(damaged, isCut ? Arrays.copyOf(content, random.nextInt(content.length)) : content);
    try {
      // XML has no checksum, so a changed value is another graph. A cut must be noticed.
      assertThat(GraphMl.readDetailed(damaged).graph().vertices()).isPositive();
      assertThat(isCut).isFalse();
    } catch (BadInputException e) {
      assertThat(e).hasMessageContaining(damaged.toString());
    } finally {
      Files.delete(damaged);
    }
  }
}
