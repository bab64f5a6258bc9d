package reprise.runner;

import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import reprise.directory.Claims;
import reprise.directory.JobEnd;
import reprise.directory.LaunchFolder;
import reprise.scheduler.Commands;
import reprise.scheduler.Scheduler;
import reprise.scheduler.SchedulerException;

/**
 * Takes the elements out of the queue whose runs others have made, with one command.
 *
 * <p>It first takes each one's claim to start. So one that the scheduler starts just then ends at
 * once, and is never cancelled in the middle of a run. The same happens where jobs may not cancel.
 */
record Withdrawal(
    TaskList tasks, Path root, Scheduler scheduler, Commands commands, Consumer<String> log) {
  void withdrawNeedless(Map<String, BitSet> pending, String self) throws IOException {
    var launch = new LaunchFolder(root.resolve(tasks.folder()), tasks.launch());
    Claims claims = Claims.in(launch.path());
    List<TaskList.Element> withdrawn = new ArrayList<>();
    List<String> ids = new ArrayList<>();
    for (List<TaskList.Element> job :
        tasks.elements().stream().collect(groupingBy(TaskList.Element::label)).values()) {
      Optional<String> id = launch.id(job.get(0).label());
      List<TaskList.Element> needless = new ArrayList<>();
      for (TaskList.Element element : job) {
        if (id.isPresent()
            && !element.name().equals(self)
            && !hasWork(element, pending)
            && claims.take(Claims.ofStart(element.name()), self)) {
          needless.add(element);
        }
      }
      withdrawn.addAll(needless);
      // PBS releases what waits for an array that never began only if that is deleted whole.
      if (needless.size() == job.size()) {
        ids.add(id.orElseThrow());
      } else {
        needless.forEach(element -> ids.add(scheduler.elementOf(id.get(), element.index())));
      }
    }
    if (!ids.isEmpty() && cancel(ids)) {
      log.accept("Withdrew " + withdrawn.size() + " of the jobs, since their runs are made.");
      for (TaskList.Element element : withdrawn) {
        new JobEnd(JobEnd.Reason.DONE, "")
            .write(JobEnd.fileIn(launch.path(), element.label(), element.index()));
      }
    }
  }

  private static boolean hasWork(TaskList.Element element, Map<String, BitSet> pending) {
    return element.shares().stream()
        .anyMatch(
            share ->
                !pending
                    .getOrDefault(share.cell(), new BitSet())
                    .get(share.first(), share.last() + 1)
                    .isEmpty());
  }

  private boolean cancel(List<String> ids) {
    try {
      scheduler.cancel(commands, ids);
      return true;
    } catch (SchedulerException e) {
      log.accept("Needless jobs could not be withdrawn, and end as they start: " + e.getMessage());
      return false;
    }
  }
}
