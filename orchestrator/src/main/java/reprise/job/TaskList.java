package reprise.job;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.campaign.Observation;
import reprise.campaign.Text;
import reprise.manifest.Launch;
import reprise.manifest.PlannedCell;
import reprise.manifest.Recipe;
import reprise.process.Shell;
import reprise.site.Site;
import reprise.store.ResultsDirectory;
import reprise.toolchain.Launcher;
import reprise.yaml.Spelling;

/** The file that tells the runner which runs each element of an array does, and how. */
final class TaskList {
  private final StringBuilder text = new StringBuilder();

  TaskList(int launch, int retryBefore, long timeLimitSeconds) {
    text.append("# Read by the runner.\nlaunch=")
        .append(launch)
        .append("\nretry_before=")
        .append(retryBefore)
        .append("\ntime_limit=")
        .append(timeLimitSeconds)
        .append('\n');
  }

  void addCell(PlannedCell cell, Site site, Launcher.Kind kind, List<Text> launcher) {
    Recipe recipe = cell.recipe();
    text.append("\ncell_").append(cell.fingerprint()).append("() {\n");
    set("cell_id", Shell.quote(cell.id()));
    set("cell_folder", inRoot(ResultsDirectory.CELLS + "/" + cell.fingerprint()));
    set("planned_runs", String.valueOf(cell.runs()));
    set("processes", String.valueOf(cell.shape().processes()));
    set("timeout_ms", String.valueOf(recipe.timeoutMillis()));
    set("script", Shell.quote(recipe.script()));
    addFiles(recipe.files());
    addTracer(recipe.tracer(), recipe.observation());
    addObservation(recipe.observation());
    addGuard(recipe.guard());
    // It is expanded on each rank's own node.
    set(
        "node_trace_dir",
        Shell.quote(site.traceDir() == null ? "" : Shell.expand(site.traceDir())));
    set("launcher_name", Spelling.normal(kind.name()));
    setList("launcher", launcher.stream().map(Shell::expand));
    setList("container", site.software().container().stream().map(Shell::quote));
    text.append("  describe_run() {\n  ");
    setList(
        "run_command",
        Stream.concat(
            Stream.of(inRoot(recipe.executable())),
            recipe.arguments().stream().map(Shell::expand)));
    text.append("  ");
    setList(
        "run_environment",
        recipe.env().entrySet().stream()
            .map(variable -> variable.getKey() + "=" + Shell.expand(variable.getValue())));
    text.append("  }\n}\n");
  }

  private void addFiles(Recipe.RunFiles files) {
    set("inputs", Shell.quote(files.inputs()));
    set("stdin", Shell.quote(files.stdin()));
    setList("link_names", files.links().keySet().stream().map(Shell::quote));
    setList("link_targets", files.links().values().stream().map(Shell::quote));
  }

  private void addTracer(Recipe.@Nullable Tracer tracer, Observation observation) {
    set("tracer", Shell.quote(tracer == null ? "" : tracer.library()));
    List<String> settings = new ArrayList<>();
    if (tracer != null) {
      settings.addAll(
          List.of(
              "REPRISE_CALL_PATHS=" + (tracer.callPaths() ? 1 : 0),
              "REPRISE_NOISE_NS=" + tracer.noiseMicros() * 1000));
    }
    if (observation.maxTraceBytes() > 0) {
      settings.add("REPRISE_MAX_TRACE_SIZE=" + observation.maxTraceBytes());
    }
    setList("tracer_settings", settings.stream());
  }

  private void addObservation(Observation observation) {
    set("success", Shell.quote(observation.success()));
    set("keep", Spelling.normal(observation.keep().name()));
    setList("outputs", observation.outputs().stream().map(Shell::expand));
    // These are expanded by each rank.
    set(
        "tool_words",
        Shell.quote(
            observation.tools().stream()
                .flatMap(tool -> tool.words().stream())
                .map(Shell::expand)
                .collect(joining(" "))));
  }

  private void addGuard(Recipe.Guard guard) {
    setList("verified_files", guard.verified().keySet().stream().map(Shell::quote));
    setList("verified_digests", guard.verified().values().stream());
    setList("outside_files", guard.outsideFiles().stream().map(file -> Shell.quote(file.path())));
    setList(
        "outside_digests", guard.outsideFiles().stream().map(file -> Shell.quote(file.digest())));
    setList("outside_marks", guard.outsideFiles().stream().map(file -> inRoot(file.mark())));
    setList("environment_names", guard.environmentNames().stream());
    set("environment_digest", guard.environmentDigest());
    set("linkage", Shell.quote(guard.linkage()));
  }

  String finish(List<List<Launch.Share>> elements) {
    text.append("\nelements=").append(elements.size()).append('\n');
    for (int i = 0; i < elements.size(); i++) {
      text.append("element_").append(i + 1).append("() {\n");
      for (Launch.Share share : elements.get(i)) {
        text.append("  cell_")
            .append(share.cell())
            .append("; trace_runs ")
            .append(share.first())
            .append(' ')
            .append(share.last())
            .append('\n');
      }
      text.append("}\n");
    }
    return text.toString();
  }

  private static String inRoot(String path) {
    return (path.startsWith("/") ? "" : "\"$root\"/") + Shell.quote(path);
  }

  private void set(String variable, String code) {
    text.append("  ").append(variable).append('=').append(code).append('\n');
  }

  private void setList(String variable, Stream<String> words) {
    set(variable, words.collect(joining(" ", "(", ")")));
  }
}
