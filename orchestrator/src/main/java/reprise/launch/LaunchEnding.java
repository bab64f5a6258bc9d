package reprise.launch;

import java.io.IOException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import reprise.directory.JobEnd;
import reprise.directory.LaunchFolder;
import reprise.directory.LogTail;
import reprise.manifest.Intent;
import reprise.manifest.Launch;
import reprise.scheduler.JobStatus;

/** What the jobs of a launch left behind when none of them is alive any more. */
record LaunchEnding(List<String> messages, boolean isBlocked, Intent.Allowance allowance) {
  static LaunchEnding of(LaunchFolder folder, JobSurvey survey) throws IOException {
    Set<String> messages = new LinkedHashSet<>();
    Set<JobEnd.Reason> ofTraces = EnumSet.noneOf(JobEnd.Reason.class);
    Set<JobEnd.Reason> ofAnalysis = EnumSet.noneOf(JobEnd.Reason.class);
    for (Launch.Job job : folder.launch().jobs()) {
      for (int index : job.indices()) {
        Optional<JobEnd> end = folder.end(job, index);
        end.map(JobEnd::message).filter(message -> !message.isEmpty()).ifPresent(messages::add);
        end.map(JobEnd::reason).ifPresent((job.analyses() ? ofAnalysis : ofTraces)::add);
      }
    }
    Set<JobStatus.State> traceKills = statesOf(folder, survey, false);
    Set<JobStatus.State> analysisKills = statesOf(folder, survey, true);
    if (ofTraces.contains(JobEnd.Reason.TIME)) {
      traceKills.add(JobStatus.State.OUT_OF_TIME);
    }
    List<String> rejections =
        survey.elements().stream()
            .filter(element -> element.launch().number() == folder.number())
            .map(JobSurvey.Element::status)
            .filter(status -> status.state() == JobStatus.State.REJECTED)
            .map(
                status ->
                    "A job could never start ("
                        + status.detail()
                        + "). Mend the site file, and resume.")
            .toList();
    messages.addAll(rejections);
    Intent.Allowance before = folder.intent().allowance();
    var allowance =
        new Intent.Allowance(
            doubledIf(before.traceTime(), traceKills.contains(JobStatus.State.OUT_OF_TIME)),
            doubledIf(
                before.traceMemory(),
                traceKills.contains(JobStatus.State.OUT_OF_MEMORY)
                    || ofTraces.contains(JobEnd.Reason.MEMORY)),
            doubledIf(before.analysisTime(), analysisKills.contains(JobStatus.State.OUT_OF_TIME)),
            doubledIf(
                before.analysisMemory(),
                analysisKills.contains(JobStatus.State.OUT_OF_MEMORY)
                    || ofAnalysis.contains(JobEnd.Reason.MEMORY)));
    if (traceKills.contains(JobStatus.State.OUT_OF_TIME)
        || analysisKills.contains(JobStatus.State.OUT_OF_TIME)) {
      messages.add("A job was killed at its time limit.");
    }
    if (traceKills.contains(JobStatus.State.OUT_OF_MEMORY)
        || analysisKills.contains(JobStatus.State.OUT_OF_MEMORY)) {
      messages.add("A job was killed at its memory limit.");
    }
    return new LaunchEnding(
        List.copyOf(messages),
        !rejections.isEmpty()
            || ofTraces.contains(JobEnd.Reason.BLOCKED)
            || ofAnalysis.contains(JobEnd.Reason.BLOCKED),
        allowance);
  }

  private static Set<JobStatus.State> statesOf(
      LaunchFolder folder, JobSurvey survey, boolean ofAnalysis) {
    return survey.elements().stream()
        .filter(
            element ->
                element.launch().number() == folder.number()
                    && element.job().analyses() == ofAnalysis)
        .map(element -> element.status().state())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static int doubledIf(int factor, boolean wasTooSmall) {
    return wasTooSmall ? Math.min(8, 2 * factor) : factor;
  }

  /** The end of the log of the first job that vanished without a word, if it wrote one. */
  static Optional<String> lastWords(LaunchFolder folder) throws IOException {
    for (Launch.Job job : folder.launch().jobs()) {
      for (int index : job.indices()) {
        String tail =
            folder.end(job, index).isPresent() ? "" : LogTail.of(folder.log(job, index), 8);
        if (!tail.isEmpty()) {
          return Optional.of(folder.log(job, index) + " ends:\n" + tail.indent(4).stripTrailing());
        }
      }
    }
    return Optional.empty();
  }
}
