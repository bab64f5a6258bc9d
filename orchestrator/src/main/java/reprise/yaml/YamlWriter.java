package reprise.yaml;

import java.io.StringWriter;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** Writes {@link Value}s as YAML that reads back the same, with quotes where they had them. */
public final class YamlWriter {
  private YamlWriter() {}

  public static String text(Value value) {
    return write(value, FlowStyle.BLOCK);
  }

  public static String line(Value value) {
    return write(value, FlowStyle.FLOW).strip();
  }

  private static String write(Value value, FlowStyle style) {
    var options = new DumperOptions();
    options.setSplitLines(false);
    var text = new StringWriter();
    new Yaml(options).serialize(nodeOf(value, style), text);
    return text.toString();
  }

  private static Node nodeOf(Value value, FlowStyle style) {
    if (value instanceof Value.Scalar scalar) {
      return nodeOf(scalar.text(), scalar.isQuoted());
    }
    if (value instanceof Value.Sequence sequence) {
      return new SequenceNode(
          Tag.SEQ, sequence.items().stream().map(item -> nodeOf(item, style)).toList(), style);
    }
    return new MappingNode(
        Tag.MAP,
        ((Value.Mapping) value)
            .entries().entrySet().stream()
                .map(
                    entry ->
                        new NodeTuple(
                            nodeOf(entry.getKey(), false), nodeOf(entry.getValue().value(), style)))
                .toList(),
        style);
  }

  private static Node nodeOf(String text, boolean isQuoted) {
    ScalarStyle quoted = text.contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED;
    // With the tag that a reader would find by itself, none is written.
    Tag tag = new Resolver().resolve(NodeId.scalar, text, !isQuoted);
    return new ScalarNode(tag, text, null, null, isQuoted ? quoted : ScalarStyle.PLAIN);
  }
}
