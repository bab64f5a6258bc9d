package reprise.graph;

import static java.util.stream.Collectors.joining;

import com.ctc.wstx.stax.WstxOutputFactory;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import reprise.model.SourceFrame;

/** Writes a graph under ANACIN-X's attribute names. Numbers are doubles, as igraph has them. */
public final class GraphMlWriter {
  private static final String NAMESPACE = "http://graphml.graphdrawing.org/xmlns";
  private static final List<String> TEXTS = List.of("event_type", "mpi_function", "callstack");
  private static final List<String> NUMBERS = List.of("logical_time", "wall_time", "process_id");

  private final XMLStreamWriter xml;

  private GraphMlWriter(XMLStreamWriter xml) {
    this.xml = xml;
  }

  public static void write(DetailedGraph run, Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      XMLStreamWriter xml = new WstxOutputFactory().createXMLStreamWriter(out, "UTF-8");
      new GraphMlWriter(xml).writeDocument(run);
      xml.close();
    } catch (XMLStreamException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  private void writeDocument(DetailedGraph run) throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    xml.writeStartElement("graphml");
    xml.writeDefaultNamespace(NAMESPACE);
    for (String name : Stream.concat(TEXTS.stream(), NUMBERS.stream()).toList()) {
      start(
          "key",
          "id",
          name,
          "for",
          "node",
          "attr.name",
          name,
          "attr.type",
          TEXTS.contains(name) ? "string" : "double");
      xml.writeEndElement();
    }
    start("graph", "id", "G", "edgedefault", "directed");
    writeNodes(run);
    EventGraph graph = run.graph();
    for (int vertex = 0; vertex < graph.vertices(); vertex++) {
      if (graph.followsPrevious(vertex)) {
        writeEdge(vertex - 1, vertex);
      }
    }
    for (int link = 0; link < graph.links(); link++) {
      writeEdge(graph.source(link), graph.target(link));
    }
    xml.writeEndDocument();
  }

  private void writeNodes(DetailedGraph run) throws XMLStreamException {
    EventGraph graph = run.graph();
    long[] times = graph.logicalTimes();
    // XML cannot hold control characters, which file names may.
    List<String> stacks =
        run.paths().stream()
            .map(
                path ->
                    path.frames().stream()
                        .map(SourceFrame::inFull)
                        .collect(joining(" < "))
                        .replaceAll("\\p{Cc}", " "))
            .toList();
    for (int vertex = 0; vertex < graph.vertices(); vertex++) {
      String function = run.path(vertex).function();
      start("node", "id", "n" + vertex);
      writeData("event_type", eventType(graph.kind(vertex), function));
      writeData("mpi_function", function);
      writeData("callstack", stacks.get(run.pathOfVertex()[vertex]));
      writeData("logical_time", String.valueOf(times[vertex]));
      writeData("wall_time", BigDecimal.valueOf(run.wallNanos()[vertex], 9).toPlainString());
      writeData("process_id", String.valueOf(graph.rankOf(vertex)));
      xml.writeEndElement();
    }
  }

  private static String eventType(VertexKind kind, String function) {
    return switch (kind) {
      case RECEIVE -> "recv";
      case COLLECTIVE -> function.replaceFirst("^MPI_", "").toLowerCase(Locale.ROOT);
      case INIT, SEND, BARRIER, FINALIZE -> kind.name().toLowerCase(Locale.ROOT);
    };
  }

  private void writeData(String key, String value) throws XMLStreamException {
    xml.writeStartElement("data");
    xml.writeAttribute("key", key);
    xml.writeCharacters(value);
    xml.writeEndElement();
  }

  private void writeEdge(int source, int target) throws XMLStreamException {
    start("edge", "source", "n" + source, "target", "n" + target);
    xml.writeEndElement();
  }

  /** Starts an element on a line of its own. */
  private void start(String element, String... namesAndValues) throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement(element);
    for (int i = 0; i < namesAndValues.length; i += 2) {
      xml.writeAttribute(namesAndValues[i], namesAndValues[i + 1]);
    }
  }
}
