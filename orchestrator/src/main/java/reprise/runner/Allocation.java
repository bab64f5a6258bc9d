package reprise.runner;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reprise.process.Processes;
import reprise.scheduler.Commands;

/** What the runner has to know of the allocation that it runs in, whoever has asked for that. */
final class Allocation {
  private final Map<String, String> variables;
  private final Duration commandTimeout;
  private String knownPreemption = "None";
  private @Nullable Boolean preempts;

  Allocation(Map<String, String> variables, Duration commandTimeout) {
    this.variables = variables;
    this.commandTimeout = commandTimeout;
  }

  boolean isSlurms() {
    return variables.containsKey("SLURM_JOB_ID");
  }

  private boolean isFluxs() {
    return variables.containsKey("REPRISE_FLUX_ELEMENT");
  }

  /** The job's variables, with what launchers need. Files of hosts are named after {@code stem}. */
  Map<String, String> environmentOfRuns(Path root, Path stem, boolean hasLanes) throws IOException {
    Map<String, String> environment = new HashMap<>(variables);
    if (Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)) {
      environment.put("OMPI_ALLOW_RUN_AS_ROOT", "1");
      environment.put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    }
    nameHosts(environment, root, stem);
    if (hasLanes && isSlurms()) {
      // A step would otherwise hold all the job's processors and memory, and the next would wait.
      environment.keySet().removeAll(List.of("SLURM_NTASKS_PER_NODE", "SLURM_MEM_PER_CPU"));
      environment.putAll(Map.of("SLURM_EXACT", "1", "SLURM_MEM_PER_NODE", "0"));
      // Hydra would start its ranks in a step that has one processor.
      if ("1".equals(variables.get("SLURM_JOB_NUM_NODES"))) {
        environment.putAll(Map.of("HYDRA_LAUNCHER", "fork", "I_MPI_HYDRA_BOOTSTRAP", "fork"));
      }
    }
    return environment;
  }

  /**
   * An mpirun that was built without this scheduler would use this host alone. A hostfile of the
   * user's wins.
   */
  private void nameHosts(Map<String, String> environment, Path root, Path stem) throws IOException {
    Map<String, Integer> slots = slotsByHost();
    if (slots.isEmpty()) {
      return;
    }
    String file = writeHosts(slots, " slots=", root, Path.of(stem + ".hosts"));
    environment.putIfAbsent("OMPI_MCA_orte_default_hostfile", file);
    environment.putIfAbsent("PRTE_MCA_prte_default_hostfile", file);
    // Hydra knows how to ask LSF and PBS for their hosts, but not Flux.
    if (isFluxs()) {
      environment.putIfAbsent(
          "HYDRA_HOST_FILE", writeHosts(slots, ":", root, Path.of(stem + ".hosts.hydra")));
    }
  }

  private static String writeHosts(
      Map<String, Integer> slots, String separator, Path root, Path file) throws IOException {
    Files.writeString(
        file,
        slots.entrySet().stream()
            .map(host -> host.getKey() + separator + host.getValue() + "\n")
            .collect(joining()));
    // Open MPI would split the directory's own path at its commas.
    return Files.isSameFile(root, Path.of("."))
        ? "/proc/" + ProcessHandle.current().pid() + "/cwd/" + root.relativize(file)
        : file.toString();
  }

  private Map<String, Integer> slotsByHost() throws IOException {
    Map<String, Integer> slots = new LinkedHashMap<>();
    List<String> ofLsf = wordsOf(variables.getOrDefault("LSB_MCPU_HOSTS", ""));
    String ofPbs = variables.getOrDefault("PBS_NODEFILE", "");
    if (!ofLsf.isEmpty()) {
      for (int at = 0; at + 1 < ofLsf.size(); at += 2) {
        slots.merge(ofLsf.get(at), Integer.parseInt(ofLsf.get(at + 1)), Integer::sum);
      }
    } else if (!ofPbs.isEmpty() && Files.isReadable(Path.of(ofPbs))) {
      wordsOf(Files.readString(Path.of(ofPbs))).forEach(host -> slots.merge(host, 1, Integer::sum));
    } else if (isFluxs()) {
      List<String> size =
          wordsOf(
              ask(
                  "flux",
                  "resource",
                  "list",
                  "--states=all",
                  "--no-header",
                  "--format={nnodes} {ncores}"));
      if (size.size() >= 2) {
        int ofNode = (Integer.parseInt(size.get(1)) - 1) / Integer.parseInt(size.get(0)) + 1;
        wordsOf(ask("flux", "hostlist", "--expand", "instance"))
            .forEach(host -> slots.merge(host, ofNode, Integer::sum));
      }
    }
    return slots;
  }

  private static List<String> wordsOf(String text) {
    return text.isBlank() ? List.of() : List.of(text.strip().split("\\s+"));
  }

  /** A `flux run` that is ended leaves its ranks running, as a job of their own. */
  static void endFluxJob(String id) throws IOException {
    Processes.runEvenIfInterrupted(List.of("flux", "cancel", id));
    Processes.runEvenIfInterrupted(List.of("flux", "job", "wait-event", id, "clean"));
  }

  /** The limit that the queue has chosen, or 0 if it does not say. */
  long timeLimitSeconds() throws IOException {
    Matcher limit =
        Pattern.compile("(?:(\\d+)-)?(\\d+):(\\d+):(\\d+)").matcher(ofSlurmsJob("TimeLimit"));
    if (!limit.matches()) {
      return 0;
    }
    return Duration.ofDays(limit.group(1) == null ? 0 : Long.parseLong(limit.group(1)))
        .plusHours(Long.parseLong(limit.group(2)))
        .plusMinutes(Long.parseLong(limit.group(3)))
        .plusSeconds(Long.parseLong(limit.group(4)))
        .toSeconds();
  }

  /** Asked once for the job. */
  private boolean canBePreempted() throws IOException {
    if (preempts == null) {
      preempts =
          isSlurms()
              && Pattern.compile("PreemptType\\s*= preempt/(?!none)")
                  .matcher(ask("scontrol", "show", "config"))
                  .find();
    }
    return preempts;
  }

  /**
   * With a GraceTime, Slurm signals only the job's steps (slurm.conf(5)), and the job goes on. Each
   * lane whose run had begun by then is told.
   */
  synchronized boolean wasPreemptedSince(String known) throws IOException {
    String time = canBePreempted() ? ofSlurmsJob("PreemptTime") : "";
    knownPreemption = time.isEmpty() ? knownPreemption : time;
    return !knownPreemption.equals(known);
  }

  synchronized String knownPreemption() {
    return knownPreemption;
  }

  private String ofSlurmsJob(String field) throws IOException {
    if (!isSlurms()) {
      return "";
    }
    String task = variables.get("SLURM_ARRAY_TASK_ID");
    String job =
        task == null
            ? String.valueOf(variables.get("SLURM_JOB_ID"))
            : variables.get("SLURM_ARRAY_JOB_ID") + "_" + task;
    Matcher value =
        Pattern.compile("\\s" + field + "=(\\S+)").matcher(ask("scontrol", "show", "job", job));
    return value.find() ? value.group(1) : "";
  }

  private String ask(String... words) throws IOException {
    return Processes.run(
            Commands.Request.of(
                List.of(words), environment -> environment.put("SLURM_TIME_FORMAT", "standard")),
            Path.of("/"),
            commandTimeout)
        .out();
  }
}
