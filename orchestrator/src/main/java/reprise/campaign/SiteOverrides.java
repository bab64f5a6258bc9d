package reprise.campaign;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reprise.yaml.Fields;
import reprise.yaml.Scalars;

/** What an experiment sets in place of the site's values. Null keeps the site's. */
public record SiteOverrides(
    @Nullable List<String> modules,
    @Nullable List<String> mpicc,
    @Nullable List<Text> launcher,
    @Nullable Long timeLimitSeconds) {
  public static final List<String> KEYS = List.of("modules", "mpicc", "launcher", "time_limit");
  public static final List<String> LAUNCHER_VARIABLES =
      List.of("processes", "nodes", "threads", "ranks_per_node");

  public static final List<Text> NO_LAUNCHER = List.of(Text.literal("none"));

  /** Reads the keys, which mean the same in a site file. Paths start at {@code folder}. */
  public static SiteOverrides read(Fields fields, Path folder) {
    return new SiteOverrides(
        fields.has("modules") ? modules(fields) : null,
        fields.has("mpicc") ? command(fields, "mpicc", folder) : null,
        fields.has("launcher")
            ? fields.typedCommand("launcher", folder, word -> Text.parse(word, LAUNCHER_VARIABLES))
            : null,
        timeLimit(fields).orElse(null));
  }

  public static List<String> modules(Fields fields) {
    return fields.words("modules", Scalars::word);
  }

  public static List<String> command(Fields fields, String key, Path folder) {
    return fields.typedCommand(key, folder, word -> word);
  }

  /** Schedulers count in whole minutes and round up. */
  public static Optional<Long> timeLimit(Fields fields) {
    return fields
        .get("time_limit", Scalars::duration)
        .map(limit -> limit.plusMinutes(1).minusMillis(1).toMinutes() * 60);
  }

  /** For a serial program, unless it names a launcher all the same. */
  public SiteOverrides withoutLauncher() {
    return new SiteOverrides(
        modules, mpicc, requireNonNullElse(launcher, NO_LAUNCHER), timeLimitSeconds);
  }

  public SiteOverrides withSitesLauncher() {
    return new SiteOverrides(modules, mpicc, null, timeLimitSeconds);
  }

  public SiteOverrides withMpi(List<String> compiler, @Nullable List<Text> itsLauncher) {
    return new SiteOverrides(modules, compiler, itsLauncher, timeLimitSeconds);
  }
}
