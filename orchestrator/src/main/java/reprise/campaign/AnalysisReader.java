package reprise.campaign;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import reprise.comparison.Analysis;
import reprise.flag.Flagging;
import reprise.kernel.Kernel;
import reprise.yaml.Fields;
import reprise.yaml.Place;
import reprise.yaml.Problems;
import reprise.yaml.Value;
import reprise.yaml.YamlReader;

/** Reads a campaign's {@code analysis}, or the same from the options of {@code analyze}. */
public final class AnalysisReader {
  public static final List<String> KEYS = List.of("kernels", "slicing", "flags", "runs", "slices");

  private final Problems problems;
  private final PolicyFiles files;

  AnalysisReader(PolicyFiles files, Problems problems) {
    this.files = files;
    this.problems = problems;
  }

  /** Takes the values that were given for each key, and the name of its option. */
  public static Analysis ofOptions(Map<String, List<String>> given, UnaryOperator<String> option)
      throws IOException {
    var problems = new Problems();
    var section = new Value.Mapping(Map.of(), new Place("", 0));
    for (Map.Entry<String, List<String>> key : given.entrySet()) {
      var place = new Place(option.apply(key.getKey()), 0);
      List<Value> values =
          key.getValue().stream()
              .map(text -> YamlReader.readOption(place, text, problems))
              .flatMap(value -> Fields.items(value).stream())
              .toList();
      if (!values.isEmpty()) {
        section =
            section.with(
                key.getKey(),
                values.size() == 1 ? values.get(0) : new Value.Sequence(values, place));
      }
    }
    Analysis analysis =
        new AnalysisReader(new PolicyFiles(new Locations(Path.of(""), null), problems), problems)
            .read(section);
    problems.throwIfAny();
    return analysis;
  }

  Analysis read(Value section) throws IOException {
    Fields fields = Fields.of(section, "analysis", KEYS, Map.of(), problems);
    List<String> kernels = new ArrayList<>();
    for (Value item : items(fields, "kernels")) {
      kernels.addAll(
          PolicyFiles.isNamedBy(item)
              ? files.kernels(item)
              : fields.typed("kernels", item, id -> Kernel.parse(id).id()).stream().toList());
    }
    List<Flagging> flags = new ArrayList<>();
    for (Value item : items(fields, "flags")) {
      flags.addAll(
          PolicyFiles.isNamedBy(item)
              ? files.flags(item)
              : Policies.flagging(withPolicy(item), problems).stream().toList());
    }
    Value slicing = fields.value("slicing").orElse(null);
    return new Analysis(
        kernels.stream().distinct().toList(),
        slicing == null
            ? null
            : (PolicyFiles.isNamedBy(slicing)
                    ? files.slicing(slicing)
                    : Policies.slicing(withPolicy(slicing), problems))
                .orElse(null),
        flags.stream().distinct().toList(),
        Policies.selection(fields, "runs", 1),
        Policies.selection(fields, "slices", -1));
  }

  private static List<Value> items(Fields fields, String key) {
    return fields.value(key).map(Fields::items).orElse(List.of());
  }

  /** A word alone is a policy with no settings. */
  private static Value withPolicy(Value item) {
    return item instanceof Value.Scalar
        ? new Value.Mapping(Map.of(), item.place()).with("policy", item)
        : item;
  }
}
