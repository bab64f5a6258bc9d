package reprise.runner;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import reprise.campaign.Text;
import reprise.directory.FollowUpFolder;
import reprise.factor.Factor;
import reprise.files.Folders;
import reprise.files.RawNames;
import reprise.manifest.Recipe;
import reprise.process.ThisHost;
import reprise.seal.Sealer;
import reprise.text.Shell;

/**
 * Writes the files through which a launcher or a user's script starts ranks. Each only sets
 * variables, and then reads one of the bundled scripts.
 */
final class StartScripts {
  static final String RANK = "rank.sh";

  /** The recorder knows this name. */
  static final String LAUNCH = "launch.sh";

  private final Start start;
  private final AttemptFolder folder;
  private final Recipe recipe;
  private final TaskList tasks;
  private final Map<String, String> environment;
  private final StringBuilder text = new StringBuilder();

  StartScripts(Start start) {
    this.start = start;
    folder = start.folder;
    recipe = start.order.recipe();
    tasks = start.cell.node.job.tasks();
    environment = start.cell.node.environment();
  }

  /** The one on the job's own PATH, which the campaign's variables may change. */
  String bash() {
    return Stream.of(environment.getOrDefault("PATH", "").split(":", -1))
        .map(place -> place + "/bash")
        .filter(path -> path.startsWith("/") && new File(path).canExecute())
        .findFirst()
        .orElse("/bin/bash");
  }

  List<String> startOfRank() {
    return inShell(RANK);
  }

  private List<String> inShell(String script) {
    List<String> words = new ArrayList<>(tasks.surroundings().container());
    words.addAll(List.of("bash", "-p", folder.path.resolve(script).toString()));
    return words;
  }

  void writeForRanks() throws IOException {
    Recipe.Tracer tracer = recipe.tracer();
    Recipe.Recorder recorder = recipe.recorder();
    FollowUpFolder.Request request = start.order.request();
    set("attempt", folder.path);
    set("tools", folder.tools());
    set("work", start.order.cell().launcherSetsFolder() ? "" : folder.work);
    set("request", request == null ? "" : request.files());
    set("run", start.order.run());
    set("seed", start.order.seed());
    setList("command", recipe.script().isEmpty() ? start.command() : List.of());
    set("name_on_path", recipe.calledAs().isOwnCopy() ? "" : recipe.calledAs().name());
    set("places", folder.places.setting(false));
    set("places_of_script", folder.places.setting(true) + Start.SCRIPT_AS_PRINTER);
    setPlainPath("tracer", tracer == null ? "" : start.cell.inRoot(tracer.library()));
    setPlainPath("recorder", recorder == null ? "" : start.cell.inRoot(recorder.rankLibrary()));
    set("fixes_addresses", start.order.fixes(Factor.MEMORY) ? "yes" : "");
    set("lane_processors", start.lane.processorList());
    set("runners_host", ThisHost.NAME);
    set("runners_id", ProcessHandle.current().pid());
    set("runners_step", environment.getOrDefault("SLURM_STEP_ID", ""));
    set("runners_flux_job", environment.getOrDefault("FLUX_JOB_ID", ""));
    Memcheck memcheck = start.memcheck();
    set("checked_rank", memcheck == null || memcheck.rank() == null ? "" : memcheck.rank());
    setList("checker", memcheck == null ? List.of() : start.memcheckWords());
    Map<String, String> ofCell = start.cellVariables();
    setList("cell_variables", settings(ofCell));
    setList("rank_variables", settings(rankVariables(ofCell)));
    List<String> tool = new ArrayList<>();
    recipe
        .observation()
        .tools()
        .forEach(one -> one.words().forEach(word -> tool.add(onNode(word))));
    if (recorder != null && recorder.needsRelay()) {
      // env would take a program whose path holds an equals sign for one more variable.
      tool.add("nice -n 0");
    }
    text.append("describe_rank() { node_trace_dir=").append(nodeTraceFolder());
    text.append("; tool=(").append(String.join(" ", tool)).append("); }\n");
    source("rank.bash");
    write(RANK);
  }

  private Map<String, String> rankVariables(Map<String, String> ofCell) {
    Map<String, String> variables = new LinkedHashMap<>(start.runVariables());
    Recipe.Tracer tracer = recipe.tracer();
    if (tracer != null) {
      // To digest a message is to read its padding too, which valgrind would hold against the
      // program.
      boolean digests = recipe.observation().checks().values() && start.memcheck() == null;
      variables.put("REPRISE_CALL_PATHS", tracer.callPaths() ? "1" : "0");
      variables.put("REPRISE_VALUES", digests ? "1" : "0");
      variables.put("REPRISE_NOISE_NS", String.valueOf(tracer.noiseMicros() * 1000));
    }
    if (recipe.observation().maxTraceBytes() > 0) {
      variables.put("REPRISE_MAX_TRACE_SIZE", String.valueOf(recipe.observation().maxTraceBytes()));
    }
    TaskList.Replay replay = tasks.replay();
    if (replay != null && replay.debuggedRank() != null) {
      variables.put("REPRISE_DEBUGGED_RANK", String.valueOf(replay.debuggedRank()));
    }
    String preload = ofCell.get(Start.PRELOAD);
    if (preload != null) {
      variables.put(Start.PRELOAD, preload);
    }
    return variables;
  }

  private static List<String> settings(Map<String, String> variables) {
    return variables.entrySet().stream().map(one -> one.getKey() + "=" + one.getValue()).toList();
  }

  private String nodeTraceFolder() {
    Text place = tasks.surroundings().nodeTraceFolder();
    return place == null ? "" : onNode(place);
  }

  /** The code for a word whose variables each rank fills in on its own node. */
  private static String onNode(Text word) {
    return word.parts().stream()
        .map(
            part ->
                part.variable()
                    ? "\"${" + part.value().replaceFirst("^env\\.", "") + "}\""
                    : Shell.quote(part.value()))
        .collect(joining());
  }

  void writeForLaunchers() throws IOException {
    Recipe.Recorder recorder = recipe.recorder();
    boolean isAllocated = tasks.allotment().isAllocated();
    text.append("#!").append(bash()).append(" -p\n");
    set("attempt", folder.path);
    set("recorder", recorder == null ? "" : start.cell.inRoot(recorder.library()));
    set("shares_machine", isAllocated ? "" : "yes");
    // An allocation for several lanes has more slots than one run may take.
    int processes = start.order.cell().planned().shape().processes();
    set("usual_ranks", isAllocated && start.lane.count() > 1 ? processes : "");
    setList("launcher", start.launcher());
    setList("start_rank", startOfRank());
    LaunchOrder recorded = LaunchOrder.toFollow(start.order, start.cell.node.job.root());
    setList("recorded_lines", recorded.lines());
    setList("recorded_plans", recorded.plans());
    source("launch.bash");
    Files.setPosixFilePermissions(write(LAUNCH), PosixFilePermissions.fromString("rwx------"));
  }

  Path writeUsersScript() throws IOException {
    setPlainPath("REPRISE_LAUNCH", folder.path.resolve(LAUNCH).toString());
    text.append("export REPRISE_LAUNCH\nset -e\n");
    source("pipelines.bash");
    // The last pipeline needs a command after it to be checked.
    text.append(recipe.script()).append("\n\nexit\n");
    return write(Sealer.USERS_SCRIPT);
  }

  /**
   * Returns the command for ranks that succeeds wherever it is started. It also moves the traces
   * that killed ranks have left on their nodes.
   */
  List<String> writeRescue(int launch) throws IOException {
    if (!nodeTraceFolder().isEmpty()) {
      set("traces", MpiLaunch.folderIn(folder.traces(), launch));
      source("collect.bash");
      String prefix = "reprise-" + folder.path.getFileName() + "-" + launch;
      text.append("collect ").append(nodeTraceFolder()).append("/" + prefix + "-??????\n");
    }
    text.append("exit 0\n");
    String name = folder.path.relativize(folder.traces().resolve("rescue.sh")).toString();
    write(name);
    return inShell(name);
  }

  private void set(String variable, Object value) {
    text.append(variable).append('=').append(Shell.quote(value.toString())).append('\n');
  }

  private void setList(String variable, List<String> words) {
    text.append(variable).append("=(").append(Shell.quoteAll(words)).append(")\n");
  }

  /** Whether a path can be used where nothing can be escaped. */
  static boolean isPlain(String path) {
    return path.chars().noneMatch(letter -> letter <= ' ' || ":*?[".indexOf(letter) >= 0);
  }

  private void setPlainPath(String variable, String path) {
    if (isPlain(path)) {
      set(variable, path);
    } else {
      text.append("exec {fd}<").append(Shell.quote(path)).append('\n');
      text.append(variable).append("=/proc/$$/fd/$fd\n");
    }
  }

  private void source(String script) {
    String path = start.cell.inRoot(tasks.tools() + "/" + script);
    text.append("source ").append(Shell.quote(path)).append('\n');
  }

  /** The scripts hold values of the environment, which may be secret. */
  private Path write(String name) throws IOException {
    Path file = Folders.writePrivate(folder.path.resolve(name), RawNames.encode(text.toString()));
    text.setLength(0);
    return file;
  }
}
