package reprise.campaign;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import reprise.yaml.Fields;
import reprise.yaml.Scalars;
import reprise.yaml.Value;

/** A profiler or other command that each rank runs under: the words that go before the program. */
public record Tool(Kind kind, List<Text> words) {
  /** What only a rank knows: its number, its run's {@code tools} folder, and its processors. */
  public static final List<String> RANK_VARIABLES = List.of("rank", "tools", "processors");

  /** Caliper adds an extension of its own under some configurations, such as .json or .cali. */
  public static final String CALIPER_FILE = "caliper";

  /** Whose output it is. */
  public enum Kind {
    CALIPER,
    LIKWID,
    PERF,
    WRAPPER
  }

  /** Each entry is a tool's name, or a mapping from its name to its settings. */
  static List<Tool> read(Fields experiment, List<String> axes, Path folder) {
    List<Tool> tools = new ArrayList<>();
    for (Value entry : experiment.value("tools").map(Fields::items).orElse(List.of())) {
      Value named =
          entry instanceof Value.Scalar name
              ? new Value.Mapping(Map.of(), entry.place())
                  .with(name.text(), new Value.Mapping(Map.of(), entry.place()))
              : entry;
      Fields fields = Fields.open(named, "an entry of tools", experiment.problems());
      for (String name : fields.keys()) {
        fields
            .problems()
            .attempt(fields.placeOf(name), () -> Scalars.choice(Kind.class).apply(name))
            .ifPresent(kind -> tools.add(new Tool(kind, words(kind, fields, name, axes, folder))));
      }
    }
    return tools;
  }

  private static List<Text> words(
      Kind kind, Fields fields, String name, List<String> axes, Path folder) {
    List<String> variables =
        Stream.of(axes, RANK_VARIABLES, List.of(Text.RUN, Text.SEED))
            .flatMap(List::stream)
            .toList();
    Function<List<String>, Fields> settings =
        keys -> Fields.of(fields.section(name), name, keys, Map.of(), fields.problems());
    List<String> words =
        switch (kind) {
          case CALIPER -> caliper(settings.apply(List.of("config", "query")));
          case LIKWID -> likwid(settings.apply(List.of("group", "marker")));
          case PERF -> perf(settings.apply(List.of("events")));
          case WRAPPER -> fields.typedCommand(name, folder, word -> word);
        };
    return words.stream()
        .flatMap(
            word ->
                fields
                    .problems()
                    .attempt(fields.placeOf(name), () -> Text.parse(word, variables))
                    .stream())
        .toList();
  }

  private static List<String> caliper(Fields settings) {
    // Otherwise Caliper flushes again after MPI_Finalize, and complains on every rank.
    List<String> words =
        new ArrayList<>(List.of("env", "CALI_CHANNEL_FLUSH_ON_EXIT=false", "REPRISE_CALIPER=1"));
    String file = "${tools}/" + CALIPER_FILE;
    Optional<String> query = settings.get("query", String::strip);
    if (query.isPresent() && settings.has("config")) {
      settings.refuse("query", "caliper takes 'config' or 'query', not both");
    }
    if (query.isPresent()) {
      words.addAll(
          List.of(
              "CALI_SERVICES_ENABLE=aggregate,event,mpi,mpireport,timer",
              "CALI_MPIREPORT_CONFIG=" + query.get(),
              "CALI_MPIREPORT_FILENAME=" + file));
    } else {
      words.add(
          "CALI_CONFIG="
              + settings
                  .get("config", Scalars::word)
                  .orElse("hatchet-region-profile,profile.mpi,output.format=json")
              + ",output=\""
              + file
              + "\"");
    }
    // env would take a program whose path holds an equals sign for one more variable.
    words.addAll(List.of("nice", "-n", "0"));
    return words;
  }

  private static List<String> likwid(Fields settings) {
    if (!settings.has("group")) {
      settings.refuse(
          "group", "likwid needs a 'group', such as FLOPS_DP; 'likwid-perfctr -a' lists them");
    }
    List<String> words =
        new ArrayList<>(
            List.of(
                "likwid-perfctr",
                "-c",
                "${processors}",
                "-g",
                settings.get("group", Scalars::word).orElse(""),
                "-O",
                "-o",
                "${tools}/likwid-${rank}.csv"));
    if (settings.get("marker", Scalars::truth).orElse(false)) {
      words.add("-m");
    }
    return words;
  }

  private static List<String> perf(Fields settings) {
    List<String> events = settings.list("events", Scalars::word);
    return List.of(
        "perf",
        "stat",
        "-x",
        ";",
        "-e",
        events.isEmpty()
            ? "task-clock,context-switches,page-faults,cycles,instructions"
            : String.join(",", events),
        "-o",
        "${tools}/perf-${rank}.csv",
        "--");
  }
}
