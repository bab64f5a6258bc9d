package reprise.campaign;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import reprise.yaml.Fields;
import reprise.yaml.Place;
import reprise.yaml.Problems;
import reprise.yaml.Scalars;
import reprise.yaml.Value;

/** A command of the user's that follows each run, each cell or the whole campaign. */
public record Step(String name, After after, List<Text> command, Place place) {
  /** What it follows. */
  public enum After {
    RUN,
    CELL,
    CAMPAIGN
  }

  /**
   * Reads the {@code steps} of an experiment with these axes, or with none those of the campaign.
   */
  static List<Step> read(Fields parent, List<String> axes, Path folder) {
    List<Step> steps = new ArrayList<>();
    for (Value entry : parent.value("steps").map(Fields::items).orElse(List.of())) {
      int problemsBefore = parent.problems().count();
      Fields fields =
          Fields.of(
              entry, "a step", List.of("name", "after", "command"), Map.of(), parent.problems());
      After after = fields.get("after", Scalars.choice(After.class)).orElse(After.RUN);
      List<String> variables =
          after == After.RUN
              ? Stream.concat(axes.stream(), Stream.of(Text.RUN, Text.SEED)).toList()
              : axes;
      List<Text> command =
          fields.wordsWithGlobs(
              "command", folder, word -> Text.parse(word, variables), Text::literal);
      Optional<String> name = fields.get("name", Scalars::word).map(CellIds::safe);
      if (parent.problems().count() > problemsBefore) {
        continue;
      }
      if (name.isEmpty() || command.isEmpty() || !fields.has("after")) {
        fields.refuse(
            "name", "a step needs 'name', 'command', and 'after' with run, cell or campaign");
      } else if (after == After.CAMPAIGN && !axes.isEmpty()) {
        fields.refuse("after", "a step after the campaign belongs in the top-level 'steps'");
      } else {
        steps.add(new Step(name.get(), after, command, fields.placeOf("command")));
      }
    }
    return steps;
  }

  static void refuseClashes(List<Step> steps, Problems problems) {
    Set<String> names = new HashSet<>();
    steps.stream()
        .filter(step -> !names.add(step.after + step.name))
        .forEach(
            step -> problems.add(step.place, "another step is called '" + step.name + "' too"));
  }
}
