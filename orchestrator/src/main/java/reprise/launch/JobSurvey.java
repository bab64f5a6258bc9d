package reprise.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reprise.directory.Claims;
import reprise.directory.LaunchFolder;
import reprise.directory.ResultsDirectory;
import reprise.manifest.Launch;
import reprise.process.SchedulerCommands;
import reprise.scheduler.Commands;
import reprise.scheduler.JobStatus;
import reprise.scheduler.SchedulerException;
import reprise.scheduler.Schedulers;

/**
 * How the jobs of all launches stand.
 *
 * @param unanswered why a scheduler could not be asked, by its name; its jobs are not listed
 */
public record JobSurvey(List<Element> elements, Map<String, SchedulerException> unanswered) {
  /**
   * A job or array element that has not recorded its own end, as its scheduler sees it.
   *
   * @param claimed what it is doing now, where jobs share their work
   */
  public record Element(
      LaunchFolder folder,
      Launch launch,
      Launch.Job job,
      int index,
      JobStatus status,
      List<Launch.Share> claimed) {
    public boolean isAlive() {
      return status.state().isAlive();
    }

    public List<Launch.Share> shares() {
      return job.analyses()
          ? List.of()
          : Stream.concat(claimed.stream(), job.elements().get(index - 1).stream()).toList();
    }
  }

  private record Unended(
      LaunchFolder folder,
      Launch launch,
      Launch.Job job,
      List<Integer> indices,
      Map<String, List<Launch.Share>> claims) {
    Element element(int index, JobStatus status) {
      return new Element(
          folder,
          launch,
          job,
          index,
          status,
          claims.getOrDefault(Claims.owner(job.label(), index), List.of()));
    }
  }

  /** Asks each scheduler once. Names find a job even if the reply to its submission was lost. */
  public static JobSurvey take(ResultsDirectory directory) throws IOException {
    Map<String, List<Unended>> byScheduler = new TreeMap<>();
    for (LaunchFolder folder : directory.launches()) {
      Launch launch = folder.launch();
      // The jobs of a directory that was copied belong to the original.
      Path origin = Path.of(launch.directory());
      if (!origin.equals(directory.root())
          && ResultsDirectory.isAt(origin)
          && !Files.isSameFile(origin, directory.root())) {
        continue;
      }
      Map<String, List<Launch.Share>> claims = Claims.in(folder.path()).workByOwner();
      for (Launch.Job job : launch.jobs()) {
        List<Integer> indices = new ArrayList<>();
        for (int index : job.indices()) {
          if (folder.end(job, index).isEmpty()) {
            indices.add(index);
          }
        }
        if (!indices.isEmpty()) {
          byScheduler
              .computeIfAbsent(launch.scheduler(), unused -> new ArrayList<>())
              .add(new Unended(folder, launch, job, indices, claims));
        }
      }
    }
    var survey = new JobSurvey(new ArrayList<>(), new TreeMap<>());
    for (Map.Entry<String, List<Unended>> jobs : byScheduler.entrySet()) {
      survey.ask(jobs.getKey(), jobs.getValue());
    }
    return survey;
  }

  private void ask(String scheduler, List<Unended> jobs) throws IOException {
    Set<String> names =
        jobs.stream()
            .map(unended -> unended.job().name())
            .collect(Collectors.toCollection(TreeSet::new));
    try {
      Map<String, List<JobStatus>> byName =
          Schedulers.named(scheduler)
              .query(commandsFor(jobs.get(jobs.size() - 1).launch()), names)
              .stream()
              .collect(Collectors.groupingBy(JobStatus::name));
      for (Unended unended : jobs) {
        Set<Integer> open = Set.copyOf(unended.indices());
        for (JobStatus status : byName.getOrDefault(unended.job().name(), List.of())) {
          if (unended.job().analyses() && OneJob.isAllOf(unended.launch())) {
            OneJob.analysisIn(unended.folder(), status)
                .ifPresent(analysis -> elements.add(unended.element(0, analysis)));
            continue;
          }
          for (int index : status.element() == 0 ? unended.indices() : List.of(status.element())) {
            if (open.contains(index)) {
              elements.add(unended.element(index, status));
            }
          }
        }
      }
    } catch (SchedulerException e) {
      unanswered.put(scheduler, e);
    }
  }

  static Commands commandsFor(Launch launch) {
    return new SchedulerCommands(Duration.ofMillis(launch.commandTimeoutMillis()));
  }

  JobSurvey upTo(int launch) {
    return new JobSurvey(
        elements.stream().filter(element -> element.launch().number() <= launch).toList(),
        unanswered);
  }

  public List<Element> alive() {
    return elements.stream().filter(Element::isAlive).toList();
  }

  /** As the scheduler counts its jobs and array elements. */
  public int jobsAlive() {
    return (int)
        alive().stream()
            .map(element -> Map.entry(element.job().name(), Math.max(1, element.index())))
            .distinct()
            .count();
  }

  /**
   * Refuses to go on without knowing all jobs. An earlier scheduler that this host lacks has none.
   */
  public static JobSurvey takeWhole(ResultsDirectory directory) throws IOException {
    Optional<LaunchFolder> latest = Dispatcher.settledLatestLaunch(directory);
    JobSurvey survey = take(directory);
    for (Map.Entry<String, SchedulerException> failure : survey.unanswered.entrySet()) {
      if (failure.getKey().equals(latest.orElseThrow().launch().scheduler())
          || failure.getValue().kind() != SchedulerException.Kind.REFUSED) {
        throw failure.getValue();
      }
    }
    return survey;
  }
}
