package reprise.archive;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.campaign.Campaign;
import reprise.campaign.Experiment;
import reprise.campaign.Shape;
import reprise.campaign.SiteOverrides;
import reprise.campaign.Step;
import reprise.campaign.Text;
import reprise.campaign.Workload;
import reprise.text.Numbers;
import reprise.text.Shell;
import reprise.text.Spelling;

/**
 * Everything that a stranger's campaign would run, from its text alone: even planning it runs
 * programs.
 */
public final class Disclosure {
  private Disclosure() {}

  public static List<String> of(Campaign campaign) {
    List<String> lines = new ArrayList<>();
    Map<String, List<Campaign.Cell>> byExperiment =
        campaign.cells().stream()
            .collect(
                Collectors.groupingBy(
                    cell -> cell.experiment().name(), LinkedHashMap::new, Collectors.toList()));
    byExperiment.forEach(
        (name, cells) -> {
          lines.add(
              Shell.quote(name)
                  + ": "
                  + Numbers.counted(cells.size(), "cell")
                  + " of "
                  + Numbers.counted(cells.get(0).experiment().runs(), "run"));
          cells.stream().flatMap(Disclosure::of).distinct().forEach(line -> lines.add("  " + line));
        });
    campaign.steps().forEach(step -> lines.add(step(step, Map.of())));
    // Control and direction characters could hide a command on the terminal.
    return lines.stream().map(line -> line.replaceAll("[\\p{Cc}\\p{Cf}&&[^\\t]]", "?")).toList();
  }

  private static Stream<String> of(Campaign.Cell cell) {
    Experiment experiment = cell.experiment();
    Map<String, String> point = cell.point();
    SiteOverrides overrides = experiment.overrides();
    List<String> lines = new ArrayList<>();
    Shape shape = Shape.of(point);
    String ranks = Numbers.counted(shape.processes(), "rank");
    if (experiment.workload() instanceof Workload.BuiltIn builtIn) {
      lines.add("Reprise's own pattern " + builtIn.pattern().id() + " on " + ranks);
    } else if (experiment.workload() instanceof Workload.Program program) {
      add(
          lines,
          shape.isLeftToScript() ? "command" : "on " + ranks,
          program.command().value(),
          point);
      if (!program.script().isEmpty()) {
        lines.add(
            "script, with "
                + Shell.quoteAll(point.entrySet().stream().map(Object::toString).toList())
                + ": "
                + Shell.quote(program.script()));
      }
      add(
          lines,
          "inputs",
          Stream.of(
                  program.inputs().value().stream(),
                  program.links().value().stream(),
                  Stream.ofNullable(program.stdin()).map(Workload.Written::value))
              .flatMap(names -> names)
              .toList(),
          point);
    }
    experiment
        .env()
        .forEach((name, value) -> add(lines, "variable " + name, List.of(value), point));
    experiment
        .observation()
        .tools()
        .forEach(tool -> add(lines, "each rank under", tool.words(), point));
    experiment
        .observation()
        .checks()
        .compareWith()
        .forEach(command -> add(lines, "to compare results", literal(command.words()), point));
    add(lines, "launcher", requireNonNullElse(overrides.launcher(), List.of()), point);
    add(lines, "compiler", literal(overrides.mpicc()), point);
    add(lines, "modules", literal(overrides.modules()), point);
    experiment.steps().forEach(step -> lines.add(step(step, point)));
    return lines.stream();
  }

  private static List<Text> literal(@Nullable List<String> words) {
    return words == null ? List.of() : words.stream().map(Text::literal).toList();
  }

  private static String step(Step step, Map<String, String> point) {
    return "after each "
        + Spelling.normal(step.after().name())
        + ": "
        + quoted(step.command(), point);
  }

  private static void add(
      List<String> lines, String what, List<Text> words, Map<String, String> point) {
    if (!words.isEmpty()) {
      lines.add(what + ": " + quoted(words, point));
    }
  }

  private static String quoted(List<Text> words, Map<String, String> point) {
    return Shell.quoteAll(words.stream().map(word -> word.bind(point).toString()).toList());
  }
}
