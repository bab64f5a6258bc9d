package reprise.graph;

import static java.util.Objects.requireNonNullElse;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.ObjectIntHashMap;
import com.ctc.wstx.stax.WstxInputFactory;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import reprise.files.BadInputException;
import reprise.model.SourceFrame;

/** Reads the nodes and edges of a GraphML file with ANACIN-X's attribute names, in file order. */
final class GraphMlParser {
  private static final Pattern FRAME_BORDER = Pattern.compile(" < |, *(?=0x)");

  final LongArrayList processes = new LongArrayList();
  final ByteArrayList kinds = new ByteArrayList();
  final IntArrayList pathOfNode = new IntArrayList();
  final List<CallPath> paths = new ArrayList<>();

  /** Of the nodes that have one. */
  final LongArrayList wallNanos = new LongArrayList();

  /** Empty if the file has none. */
  final LongArrayList times = new LongArrayList();

  final IntArrayList edgeSources = new IntArrayList();
  final IntArrayList edgeTargets = new IntArrayList();

  private final Path file;
  private final XMLStreamReader xml;
  private final Map<String, String> attributeOfKey = new HashMap<>();
  private final Map<String, String> defaults = new HashMap<>();
  private final Map<String, String> attributes = new HashMap<>();

  /** Edges may come before their nodes, so a name gets its number where it is first seen. */
  private final ObjectIntHashMap<String> numberOfName = new ObjectIntHashMap<>();

  private final Map<List<String>, Integer> numberOfPath = new HashMap<>();
  private final IntArrayList nodeOfNumber = new IntArrayList();

  private GraphMlParser(Path file, XMLStreamReader xml) {
    this.file = file;
    this.xml = xml;
  }

  static GraphMlParser parse(Path file) throws IOException {
    var factory = new WstxInputFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.getConfig().doParseLazily(false);
    try (InputStream in = Files.newInputStream(file)) {
      var parser = new GraphMlParser(file, factory.createXMLStreamReader(in));
      parser.readDocument();
      return parser;
    } catch (XMLStreamException e) {
      throw new BadInputException(
          file + " is not valid GraphML: " + String.valueOf(e.getMessage()).replace('\n', ' '));
    }
  }

  private void readDocument() throws XMLStreamException {
    String key = "";
    while (xml.hasNext()) {
      if (xml.next() != XMLStreamConstants.START_ELEMENT) {
        continue;
      }
      switch (xml.getLocalName()) {
        case "key" -> key = readKey();
        case "default" ->
            defaults.put(attributeOfKey.getOrDefault(key, ""), xml.getElementText().strip());
        case "node" -> readNode();
        case "edge" -> {
          edgeSources.add(numberOf(required("source")));
          edgeTargets.add(numberOf(required("target")));
        }
        default -> {}
      }
    }
    if (kinds.isEmpty()) {
      throw new BadInputException(file + " holds no GraphML nodes");
    }
    if (!times.isEmpty() && times.size() != kinds.size()) {
      throw new BadInputException(file + ": only some nodes have a logical_time");
    }
    for (var name : numberOfName) {
      if (nodeOfNumber.get(name.value) < 0) {
        throw new BadInputException(
            file + ": an edge names the node " + name.key + ", which is not there");
      }
    }
    for (int edge = 0; edge < edgeSources.size(); edge++) {
      edgeSources.set(edge, nodeOfNumber.get(edgeSources.get(edge)));
      edgeTargets.set(edge, nodeOfNumber.get(edgeTargets.get(edge)));
    }
  }

  private String readKey() {
    String id = required("id");
    String scope = requireNonNullElse(xml.getAttributeValue(null, "for"), "all");
    if (scope.equals("node") || scope.equals("all")) {
      attributeOfKey.put(id, requireNonNullElse(xml.getAttributeValue(null, "attr.name"), id));
    }
    return id;
  }

  private void readNode() throws XMLStreamException {
    String name = required("id");
    int number = numberOf(name);
    if (nodeOfNumber.set(number, kinds.size()) >= 0) {
      throw refusal("the node " + name + " is defined twice");
    }
    attributes.clear();
    attributes.putAll(defaults);
    while (xml.nextTag() == XMLStreamConstants.START_ELEMENT) {
      String key = xml.getAttributeValue(null, "key");
      attributes.put(attributeOfKey.getOrDefault(key, ""), xml.getElementText().strip());
    }
    if (!attributeOfKey.containsValue("event_type")) {
      throw refusal("the nodes have no attribute event_type");
    }
    processes.add(wholeNumber("process_id"));
    kinds.add((byte) kindOf(attributes.getOrDefault("event_type", "")).ordinal());
    pathOfNode.add(
        numberOfPath.computeIfAbsent(
            List.of(
                attributes.getOrDefault("mpi_function", ""),
                attributes.getOrDefault("callstack", "")),
            this::addPath));
    if (attributes.containsKey("wall_time")) {
      wallNanos.add(nanosOf(attributes.get("wall_time")));
    }
    if (attributes.containsKey("logical_time")) {
      times.add(wholeNumber("logical_time"));
    }
  }

  /** ANACIN-X lists addresses with commas, and Reprise's own export has frames as text. */
  private int addPath(List<String> functionAndStack) {
    paths.add(
        CallPath.of(
            functionAndStack.get(0),
            FRAME_BORDER
                .splitAsStream(functionAndStack.get(1))
                .filter(frame -> !frame.isEmpty())
                .map(SourceFrame::parse)
                .toList(),
            null));
    return paths.size() - 1;
  }

  private long nanosOf(String seconds) {
    try {
      return Math.round(Double.parseDouble(seconds) * 1e9);
    } catch (NumberFormatException e) {
      throw refusal("wall_time must be a number, not '" + seconds + "'");
    }
  }

  /** ANACIN-X leaves the type of a broadcast empty. */
  private static VertexKind kindOf(String eventType) {
    return switch (eventType) {
      case "init" -> VertexKind.INIT;
      case "send" -> VertexKind.SEND;
      case "recv" -> VertexKind.RECEIVE;
      case "barrier" -> VertexKind.BARRIER;
      case "finalize" -> VertexKind.FINALIZE;
      default -> VertexKind.COLLECTIVE;
    };
  }

  /** igraph writes every number as a double, a million as 1e+06. */
  private long wholeNumber(String attribute) {
    String text = attributes.get(attribute);
    if (text == null) {
      throw refusal("a node has no " + attribute);
    }
    try {
      return new BigDecimal(text).longValueExact();
    } catch (NumberFormatException | ArithmeticException e) {
      throw refusal(attribute + " must be a whole number, not '" + text + "'");
    }
  }

  private int numberOf(String name) {
    if (numberOfName.putIfAbsent(name, nodeOfNumber.size())) {
      nodeOfNumber.add(-1);
    }
    return numberOfName.get(name);
  }

  private String required(String attribute) {
    String value = xml.getAttributeValue(null, attribute);
    if (value == null) {
      throw refusal("<" + xml.getLocalName() + "> has no " + attribute);
    }
    return value;
  }

  private BadInputException refusal(String cause) {
    return new BadInputException(file + ":" + xml.getLocation().getLineNumber() + ": " + cause);
  }
}
