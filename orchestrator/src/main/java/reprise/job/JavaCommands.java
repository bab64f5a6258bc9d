package reprise.job;

import java.util.ArrayList;
import java.util.List;
import reprise.manifest.AnalysisStage;
import reprise.runner.TaskCall;
import reprise.scheduler.Scheduler;
import reprise.site.Site;
import reprise.text.Shell;

/** The shell code with which job scripts start Java: for the runner, and for the analysis. */
record JavaCommands(Site site, Tools tools, Scheduler scheduler) {
  private static final int ENVIRONMENT_DESCRIPTOR = 9;

  /** A real-time signal that no scheduler sends. */
  private static final int SIGNAL_FOR_JAVA = 50;

  private String findGranted() {
    return "granted=$((" + scheduler.grantedMebibytes() + "))\n((granted > 0)) || granted=\n";
  }

  /**
   * Java reads file names in the locale's encoding, and takes for its own the signal with which LSF
   * announces a time limit. Runs get the job's own values back.
   */
  String beforeRunner() {
    return findGranted()
        + "export REPRISE_USER_LC_ALL=${LC_ALL-}"
        + " REPRISE_USER_MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX-}\n"
        + "export REPRISE_USER__JAVA_SR_SIGNUM=${_JAVA_SR_SIGNUM-}\n"
        + "export LC_ALL=C.UTF-8 MALLOC_ARENA_MAX=1 _JAVA_SR_SIGNUM="
        + SIGNAL_FOR_JAVA
        + "\n";
  }

  String runner(String tasks, String label) {
    List<String> call = new ArrayList<>();
    call.add("@" + tools.folder() + "/" + TaskCall.RUNNER_OPTIONS);
    call.addAll(tools.optionsForQuickStart());
    call.addAll(TaskCall.of(tools.folder()));
    call.addAll(List.of("--tasks=" + tasks, "--job=" + label));
    return JavaRuntime.wordInScript()
        + " ${granted:+-D"
        + TaskCall.GRANTED_PROPERTY
        + "=$granted} "
        + Shell.quoteAll(call)
        + " \"--element=${"
        + scheduler.indexVariable()
        + ":-0}\" \"--seconds=$SECONDS\"";
  }

  /** The jobs that the analysis submits get the variables that it was given itself. */
  String beforeAnalysis() {
    return "exec "
        + ENVIRONMENT_DESCRIPTOR
        + "< <(env -0)\n"
        + Shell.preamble(site.analysis().modules(), List.of())
        + "export LC_ALL=C.UTF-8 MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX-2}\n"
        + findGranted();
  }

  /**
   * Memory and CPUs are 0 where they are not known.
   *
   * @param onComputeNode goes before it where the job script runs on a node that all users share
   */
  String analysis(
      int launch,
      AnalysisStage stage,
      int part,
      long memory,
      int cpus,
      List<String> onComputeNode) {
    List<String> call = new ArrayList<>();
    call.add("@" + tools.folder() + "/" + TaskCall.ANALYSIS_OPTIONS);
    call.addAll(tools.optionsForQuickStart());
    // The JVM needs some memory besides its heap.
    if (memory > 0) {
      call.add("-Xmx" + (memory >> 10) * 3 / 4 + "k");
      call.add("-XX:MaxNewSize=" + Math.min(memory >> 12, 640 << 10) + "k");
    }
    if (cpus > 0) {
      call.add("-XX:ActiveProcessorCount=" + cpus);
    }
    call.addAll(TaskCall.of(tools.folder()));
    call.addAll(List.of("--launch=" + launch, "--stage=" + stage, "--part=" + part));
    if (onComputeNode.isEmpty()) {
      call.add("--environment=/proc/self/fd/" + ENVIRONMENT_DESCRIPTOR);
    }
    return (onComputeNode.isEmpty() ? "" : Shell.quoteAll(onComputeNode) + " ")
        + javaOfAnalysis(onComputeNode.isEmpty())
        + " ${granted:+-XX:MaxRAM=${granted}m} "
        + Shell.quoteAll(call);
  }

  private String javaOfAnalysis(boolean isOnScriptsNode) {
    Site.Analysis analysis = site.analysis();
    if (!analysis.java().isEmpty()) {
      return Shell.quote(analysis.java());
    }
    if (!analysis.modules().isEmpty()) {
      return "java";
    }
    return isOnScriptsNode ? JavaRuntime.wordInScript() : JavaRuntime.program();
  }
}
