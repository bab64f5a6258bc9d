package reprise.job;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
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
    set("inputs", Shell.quote(recipe.inputs()));
    set("stdin", Shell.quote(recipe.stdin()));
    set("tracer", Shell.quote(recipe.tracer()));
    // It is expanded on each rank's own node.
    set(
        "node_trace_dir",
        Shell.quote(site.traceDir() == null ? "" : Shell.expand(site.traceDir())));
    set("launcher_name", Spelling.normal(kind.name()));
    setList("launcher", launcher.stream().map(Shell::expand));
    setList("container", site.software().container().stream().map(Shell::quote));
    setList("verified_files", recipe.verified().keySet().stream().map(Shell::quote));
    setList("verified_digests", recipe.verified().values().stream());
    setList("outside_files", recipe.outsideFiles().stream().map(file -> Shell.quote(file.path())));
    setList(
        "outside_digests", recipe.outsideFiles().stream().map(file -> Shell.quote(file.digest())));
    setList("outside_marks", recipe.outsideFiles().stream().map(file -> inRoot(file.mark())));
    setList(
        "environment_names", Recipe.environmentNames(recipe.arguments(), recipe.env()).stream());
    set("environment_digest", recipe.environmentDigest());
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
