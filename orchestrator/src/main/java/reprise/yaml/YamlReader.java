package reprise.yaml;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;
import reprise.files.BadInputException;

/**
 * Reads YAML into {@link Value}s. It stops at SnakeYAML's nodes, because the library's own typing
 * turns {@code no} into false and {@code 010} into 8, and lets duplicate keys pass.
 */
public final class YamlReader {
  private static final int MOST_BYTES = 1 << 20;
  private static final int MOST_NESTING = 30;
  private static final int MOST_VALUES = 200_000;

  private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^[ -]*+([\\w.]++: *+)?\\xA0");

  private final IntFunction<Place> placeOfLine;
  private final Problems problems;
  private int values;

  private YamlReader(IntFunction<Place> placeOfLine, Problems problems) {
    this.placeOfLine = placeOfLine;
    this.problems = problems;
  }

  public static byte[] bytesOf(Path file) throws IOException {
    if (!Files.exists(file) || Files.isDirectory(file)) {
      throw new BadInputException(
          file
              + (Files.exists(file) ? " is a folder, not a YAML file" : ": there is no such file"));
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw new BadInputException(file + " is larger than the limit of 1 MiB");
      }
      return bytes;
    }
  }

  /** An empty file is an empty mapping. */
  public static Value read(Path file, byte[] content, Problems problems) {
    return read(decode(file, content), placesIn(file), problems);
  }

  private static String decode(Path file, byte[] content) {
    var text = new StringWriter();
    try (var in = new UnicodeReader(new ByteArrayInputStream(content))) {
      in.transferTo(text);
    } catch (IOException e) {
      throw new BadInputException(file + " is not UTF-8 text; save it as UTF-8");
    }
    return text.toString();
  }

  /** JSON is YAML, except that it may be indented with tabs, which its strings cannot hold. */
  public static Value readJson(Path file, Problems problems) throws IOException {
    return read(decode(file, bytesOf(file)).replace('\t', ' '), placesIn(file), problems);
  }

  public static Value read(String text, IntFunction<Place> placeOfLine, Problems problems) {
    return new YamlReader(placeOfLine, problems).read(text);
  }

  private static IntFunction<Place> placesIn(Path file) {
    return line -> new Place(file.toString(), line + 1);
  }

  /** An option's value is YAML only if it opens a list or a mapping, and else stays as typed. */
  public static Value readOption(Place option, String text, Problems problems) {
    if (!text.startsWith("[") && !text.startsWith("{")) {
      return new Value.Scalar(text, false, option);
    }
    return new YamlReader(line -> option, problems).read(text);
  }

  private Value read(String text) {
    Matcher pasted = NO_BREAK_SPACE.matcher(text);
    if (pasted.find()) {
      throw fatal(
          (int) text.substring(0, pasted.end()).lines().count() - 1,
          "there is a no-break space here, as in text copied from a web page; type a plain one");
    }
    var options = new LoaderOptions();
    options.setNestingDepthLimit(MOST_NESTING);
    options.setMaxAliasesForCollections(MOST_VALUES);
    var stream = new StreamReader(text);
    try {
      Node root =
          new Composer(new ParserImpl(stream, options), new Resolver(), options).getSingleNode();
      return root == null ? new Value.Mapping(Map.of(), placeOfLine.apply(0)) : convert(root, 0);
    } catch (MarkedYAMLException e) {
      throw fatal(e.getProblemMark().getLine(), explain(e));
    } catch (ReaderException e) {
      throw new BadInputException(
          placeOfLine.apply(0).origin()
              + String.format(
                  Locale.ROOT,
                  " holds the character U+%04X, which YAML forbids; save it as plain UTF-8 text",
                  e.getCodePoint()));
    } catch (YAMLException e) {

      throw fatal(stream.getLine(), String.valueOf(e.getMessage()));
    }
  }

  private static String explain(MarkedYAMLException e) {
    String problem = e.getProblem();
    if (problem.contains("(TAB)")) {
      return "there is a tab here; YAML needs spaces";
    }
    if (problem.contains("character '`'")) {
      return "there is a backtick here; leave out Markdown's ``` lines, or quote the value";
    }
    if (problem.contains("but got {")) {
      return "inside [ ] or { }, a word with ${...} needs quotes, as in \"${steps}\"";
    }
    Mark opened = e.getContextMark();
    boolean openedEarlier = opened != null && opened.getLine() != e.getProblemMark().getLine();
    return "this is not valid YAML: "
        + problem
        + (openedEarlier
            ? " (" + e.getContext() + " from line " + (opened.getLine() + 1) + ")"
            : "");
  }

  private Value convert(Node node, int depth) {
    int line = node.getStartMark().getLine();
    if (depth > MOST_NESTING || ++values > MOST_VALUES) {
      throw fatal(
          line,
          "with its aliases expanded, the file exceeds the limit of "
              + MOST_VALUES
              + " values or "
              + MOST_NESTING
              + " levels of nesting");
    }
    Place place = placeOfLine.apply(line);
    if (node instanceof ScalarNode scalar) {
      if (scalar.getValue().indexOf('\0') >= 0) {
        problems.add(place, "a value cannot hold a NUL character");
      }
      return new Value.Scalar(scalar.getValue(), !scalar.isPlain(), place);
    }
    if (node instanceof SequenceNode sequence) {
      return new Value.Sequence(
          sequence.getValue().stream().map(item -> convert(item, depth + 1)).toList(), place);
    }
    return new Value.Mapping(entries((MappingNode) node, depth + 1), place);
  }

  private Map<String, Value.Entry> entries(MappingNode node, int depth) {
    Map<String, Value.Entry> entries = new LinkedHashMap<>();
    List<Value> merged = new ArrayList<>();
    for (NodeTuple pair : node.getValue()) {
      Value key = convert(pair.getKeyNode(), depth);
      Value value = convert(pair.getValueNode(), depth);
      if (pair.getKeyNode().getTag().equals(Tag.MERGE)) {
        merged.addAll(Fields.items(value));
      } else if (key instanceof Value.Scalar name) {
        Value.Entry earlier = entries.putIfAbsent(name.text(), new Value.Entry(key.place(), value));
        if (earlier != null) {
          problems.add(
              key.place(),
              "the key '"
                  + name.text()
                  + "' is given twice; it is also on line "
                  + earlier.keyPlace().line());
        }
      } else {
        problems.add(key.place(), "a key must be a word");
      }
    }
    for (Value source : merged) {
      if (source instanceof Value.Mapping mapping) {
        mapping.entries().forEach(entries::putIfAbsent);
      } else {
        problems.add(source.place(), "only a mapping can be merged with <<");
      }
    }
    return entries;
  }

  private BadInputException fatal(int line, String cause) {
    problems.add(placeOfLine.apply(line), cause);
    return problems.refusal();
  }
}
