package reprise.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import reprise.campaign.Shape;
import reprise.manifest.Intent;
import reprise.manifest.Launch;
import reprise.manifest.PlannedCell;
import reprise.process.Shell;
import reprise.scheduler.JobRequest;
import reprise.scheduler.Scheduler;
import reprise.scheduler.SchedulerException;
import reprise.scheduler.Schedulers;
import reprise.site.Site;
import reprise.storage.BadInputException;
import reprise.store.LaunchFolder;
import reprise.toolchain.Launcher;
import reprise.toolchain.Toolchains;

/** Writes the jobs that do an intent's missing runs and then analyse it. */
public final class JobWriter {
  private static final int USUAL_ANALYSIS_CPUS = 4;

  /** What the runs of one job must have in common. Local jobs ask for no resources. */
  private record Need(
      List<String> modules,
      JobRequest.Queueing queueing,
      JobRequest.Resources resources,
      long timeoutMillis) {}

  private final Intent intent;
  private final Site site;
  private final Path root;
  private final int launch;
  private final Tools tools;
  private final Toolchains toolchains;
  private final Scheduler scheduler;
  private final boolean isLocal;
  private final String namePrefix;
  private final List<JobSet.Entry> entries = new ArrayList<>();
  private final Map<String, String> files = new LinkedHashMap<>();

  public JobWriter(Intent intent, Path root, int launch, Tools tools, Toolchains toolchains) {
    this.intent = intent;
    this.root = root;
    this.launch = launch;
    this.tools = tools;
    this.toolchains = toolchains;
    site = intent.site();
    scheduler = Schedulers.named(site.scheduler());
    isLocal = scheduler.name().equals(Schedulers.LOCAL);
    namePrefix = JobRequest.NAME_PREFIX + UUID.randomUUID().toString().substring(0, 8) + "-";
  }

  /** Takes the runs to do by each cell's fingerprint. */
  public JobSet write(Map<String, BitSet> runs, int maxJobs) throws IOException {
    Map<String, PlannedCell> cells = new HashMap<>();
    Map<Need, Packer.Group> groups = new LinkedHashMap<>();
    for (PlannedCell cell : intent.cells()) {
      BitSet missing = runs.get(cell.fingerprint());
      if (missing != null && !missing.isEmpty()) {
        cells.put(cell.fingerprint(), cell);
        groups
            .computeIfAbsent(
                needOf(cell),
                need ->
                    new Packer.Group(
                        new LinkedHashMap<>(),
                        need.queueing().timeLimitSeconds(),
                        need.timeoutMillis()))
            .runs()
            .put(cell.fingerprint(), missing);
      }
    }
    List<Need> needs = List.copyOf(groups.keySet());
    List<Packer.Group> packable = List.copyOf(groups.values());
    int parts = kernelParts(maxJobs - 1 - needs.size());
    var packer = new Packer(site.limits());
    List<Packer.Packed> arrays =
        isLocal
            ? IntStream.range(0, needs.size())
                .mapToObj(i -> new Packer.Packed(i, Packer.deal(packable.get(i), 1)))
                .toList()
            : packer.pack(packable, maxJobs - 1 - parts);
    for (Packer.Packed array : arrays) {
      addTraceArray(needs.get(array.group()), array.elements(), cells);
    }
    for (int part = 1; part <= parts; part++) {
      addAnalysis(part);
    }
    addAnalysis(0);
    return new JobSet(entries, files, packer.warnings());
  }

  /**
   * An analysis that was killed at its time limit is split too, since a queue's limit cannot be
   * raised.
   */
  private int kernelParts(int spareJobs) {
    int parts = Math.min(spareJobs, site.analysis().jobs() * intent.allowance().analysisTime());
    return isLocal || parts < 2 ? 0 : parts;
  }

  private Site.Software softwareOf(PlannedCell cell) {
    return site.software().with(cell.overrides());
  }

  private Shape shapeOf(PlannedCell cell) {
    Shape shape = cell.shape();
    int perNode = site.allocation().ranksPerNode();
    if (isLocal) {
      return shape.onNodes(1);
    }
    return shape.nodes() == 0 && perNode > 0
        ? shape.onNodes((shape.processes() - 1) / perNode + 1)
        : shape;
  }

  private Need needOf(PlannedCell cell) throws IOException {
    List<String> modules = softwareOf(cell).modules();
    if (isLocal) {
      return new Need(
          modules,
          new JobRequest.Queueing("", "", 0, List.of()),
          new JobRequest.Resources(1, 1, 1, 1, 0, 0, false, false),
          0);
    }
    Site.Allocation allocation = site.allocation();
    Shape shape = shapeOf(cell);
    long timeLimit =
        requireNonNullElse(cell.overrides().timeLimitSeconds(), allocation.timeLimitSeconds())
            * intent.allowance().traceTime();
    boolean wholeNodes = toolchains.launcher(softwareOf(cell)).kind() == Launcher.Kind.JSRUN;
    return new Need(
        modules,
        new JobRequest.Queueing(
            site.queueInPlaceOf(allocation.queue()),
            allocation.account(),
            timeLimit,
            allocation.directives()),
        new JobRequest.Resources(
            shape.processes(),
            shape.nodes(),
            shape.ranksPerNode(),
            shape.threads(),
            allocation.memoryBytes() * intent.allowance().traceMemory(),
            allocation.gpus(),
            allocation.exclusive(),
            wholeNodes),
        cell.recipe().timeoutMillis());
  }

  private void addTraceArray(
      Need need, List<List<Launch.Share>> elements, Map<String, PlannedCell> cells)
      throws IOException {
    String label = "trace-" + (entries.size() + 1);
    var tasks = new TaskList(launch, intent.retryBefore(), need.queueing().timeLimitSeconds());
    for (String fingerprint :
        elements.stream().flatMap(List::stream).map(Launch.Share::cell).distinct().toList()) {
      PlannedCell cell = requireNonNull(cells.get(fingerprint));
      Launcher launcher = toolchains.launcher(softwareOf(cell));
      tasks.addCell(
          cell,
          site,
          launcher.kind(),
          launcher.command(
              shapeOf(cell), isLocal ? Runtime.getRuntime().availableProcessors() : 0));
    }
    files.put(label + ".tasks", tasks.finish(elements));
    String call =
        Shell.quoteAll(
            List.of(
                "bash",
                tools.folder() + "/" + Tools.RUNNER,
                LaunchFolder.relativePath(launch) + "/" + label + ".tasks"));
    add(
        new Launch.Job(label, namePrefix + label, elements),
        need.queueing(),
        need.resources(),
        Shell.preamble(need.modules(), site.software().setup()),
        call + " \"${" + scheduler.indexVariable() + ":-0}\" \"$SECONDS\"");
  }

  private void addAnalysis(int part) throws IOException {
    Site.Analysis analysis = site.analysis();
    int cpus = analysis.cpus() > 0 || isLocal ? analysis.cpus() : USUAL_ANALYSIS_CPUS;
    long memory = analysis.memoryBytes() * intent.allowance().analysisMemory();
    String java =
        !analysis.java().isEmpty()
            ? analysis.java()
            : analysis.modules().isEmpty()
                ? Path.of(System.getProperty("java.home"), "bin", "java").toString()
                : "java";
    List<String> call = new ArrayList<>();
    call.add("@" + tools.folder() + "/" + Tools.JVM_OPTIONS);
    // The JVM needs some memory besides its heap.
    if (memory > 0) {
      call.addAll(
          List.of(
              "-Xmx" + (memory >> 10) * 3 / 4 + "k",
              "-XX:MaxNewSize=" + Math.min(memory >> 12, 320 << 10) + "k"));
    }

    if (cpus > 0) {
      call.add("-XX:ActiveProcessorCount=" + cpus);
    }
    call.addAll(
        List.of(
            "-jar",
            tools.folder() + "/" + Tools.JAR,
            "task",
            "--protocol=" + Tools.TASK_PROTOCOL,
            "--launch=" + launch,
            "--part=" + part,
            "."));
    add(
        new Launch.Job(
            Launch.Job.analysisLabel(part), namePrefix + Launch.Job.analysisLabel(part), List.of()),
        new JobRequest.Queueing(
            site.queueInPlaceOf(analysis.queue()),
            site.allocation().account(),
            analysis.timeLimitSeconds() * intent.allowance().analysisTime(),
            analysis.directives()),
        new JobRequest.Resources(1, 1, 1, Math.max(1, cpus), memory, 0, false, false),
        Shell.preamble(analysis.modules(), List.of())
            + "export LC_ALL=C.UTF-8\n"
            + "granted=$(("
            + scheduler.grantedMebibytes()
            + "))\n((granted > 0)) || granted=\n",
        Shell.quote(java) + " ${granted:+-XX:MaxRAM=${granted}m} " + Shell.quoteAll(call));
  }

  private void add(
      Launch.Job job,
      JobRequest.Queueing queueing,
      JobRequest.Resources resources,
      String environment,
      String command)
      throws IOException {
    var request =
        new JobRequest(
            job.name(),
            job.elements().size(),
            root.resolve(LaunchFolder.relativePath(launch)).resolve(job.label()),
            queueing,
            resources);
    var entry = new JobSet.Entry(job, request);
    try {
      Map<String, Object> values =
          Map.of(
              "directives",
              scheduler.directives(request),
              "environment",
              environment,
              "directory",
              root.toString(),
              "command",
              command,
              "name",
              job.name(),
              "isAnalysis",
              job.analyses());
      files.put(
          entry.script(),
          Mustache.compiler()
              .withEscaper(Shell::quote)
              .compile(site.templates().jobOrBundled())
              .execute(values));
    } catch (SchedulerException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    } catch (MustacheException e) {
      throw new BadInputException("the site's job template cannot be filled in: " + e.getMessage());
    }
    entries.add(entry);
  }
}
