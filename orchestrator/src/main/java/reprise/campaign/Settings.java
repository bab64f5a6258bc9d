package reprise.campaign;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import reprise.text.Spelling;
import reprise.yaml.Fields;
import reprise.yaml.Place;
import reprise.yaml.Problems;
import reprise.yaml.Value;
import reprise.yaml.YamlReader;

/** Applies {@code --set} options to a campaign's YAML, before any of it is given a meaning. */
final class Settings {
  private final Problems problems;
  private Value.Mapping campaign;

  private Settings(Value.Mapping campaign, Problems problems) {
    this.campaign = campaign;
    this.problems = problems;
  }

  static Value apply(Value root, List<String> options, Problems problems) {
    if (!(root instanceof Value.Mapping mapping)) {
      return root;
    }
    var settings = new Settings(mapping, problems);
    options.forEach(settings::apply);
    return settings.campaign;
  }

  private void apply(String option) {
    var place = new Place("--set " + option, 0);
    int equals = option.indexOf('=');
    if (equals < 1) {
      problems.add(place, "write KEY=VALUE or EXPERIMENT.KEY=VALUE");
      return;
    }
    String key = option.substring(0, equals).strip();
    Value value = YamlReader.readOption(place, option.substring(equals + 1), problems);
    String ofAnalysis = key.replaceFirst("^analysis\\.", "");
    if (key.equals("name")) {
      campaign = campaign.with(key, value);
    } else if (!key.equals("runs") && AnalysisReader.KEYS.contains(ofAnalysis)) {
      campaign = setWithin(campaign, "analysis", ofAnalysis, value);
    } else {
      applyToExperiments(key, value);
    }
  }

  private void applyToExperiments(String key, Value value) {
    Value written = campaign.get("experiments");
    if (written == null) {
      return;
    }
    List<Value> changed = new ArrayList<>();
    Set<String> known =
        new LinkedHashSet<>(List.of("name", "kernels", "slicing", "flags", "slices"));
    for (Value item : Fields.items(written)) {
      if (item instanceof Value.Mapping experiment) {
        String prefix = nameOf(experiment) + ".";
        List<String> settable = settableKeys(experiment);
        settable.forEach(own -> known.add(key.contains(".") ? prefix + own : own));
        changed.add(
            set(
                experiment,
                key.startsWith(prefix) ? key.substring(prefix.length()) : key,
                settable,
                value));
      } else {
        changed.add(item);
      }
    }
    if (changed.equals(Fields.items(written))) {
      problems.add(
          value.place(),
          "no experiment has the setting '" + key + "'" + Spelling.advice(key, known));
    }
    campaign = campaign.with("experiments", new Value.Sequence(changed, written.place()));
  }

  private static Value.Mapping set(
      Value.Mapping experiment, String key, List<String> settable, Value value) {
    String parameter = key.replaceFirst("^parameters\\.", "");
    if (parametersOf(experiment).contains(parameter)) {
      return setWithin(experiment, "parameters", parameter, value);
    }
    if (key.startsWith(Text.ENVIRONMENT_PREFIX)) {
      return setWithin(experiment, "env", key.substring(Text.ENVIRONMENT_PREFIX.length()), value);
    }
    return settable.contains(key) ? experiment.with(key, value) : experiment;
  }

  private static Value.Mapping setWithin(
      Value.Mapping parent, String section, String key, Value value) {
    Value.Mapping inner =
        parent.get(section) instanceof Value.Mapping mapping
            ? mapping
            : new Value.Mapping(Map.of(), value.place());
    return parent.with(section, inner.with(key, value));
  }

  private static List<String> settableKeys(Value.Mapping experiment) {
    String written =
        experiment.get("pattern") instanceof Value.Scalar scalar
            ? Spelling.normal(scalar.text())
            : "";
    Benchmark pattern =
        Arrays.stream(Benchmark.values())
            .filter(known -> known.id().equals(written))
            .findAny()
            .orElse(null);
    return Stream.concat(
            ExperimentReader.KEYS.stream().filter(key -> ExperimentReader.applies(key, pattern)),
            parametersOf(experiment).stream())
        .toList();
  }

  private static Set<String> parametersOf(Value.Mapping experiment) {
    return experiment.get("parameters") instanceof Value.Mapping parameters
        ? parameters.entries().keySet()
        : Set.of();
  }

  private static String nameOf(Value.Mapping experiment) {
    Value name =
        experiment.entries().containsKey("name")
            ? experiment.get("name")
            : experiment.get("pattern");
    return name instanceof Value.Scalar scalar ? scalar.text() : "";
  }
}
