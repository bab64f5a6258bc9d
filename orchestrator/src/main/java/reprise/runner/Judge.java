package reprise.runner;

import java.io.IOException;
import java.util.List;
import reprise.directory.RunRecord.Outcome;

/**
 * Decides from its traces whether a run that exited with 0 has finished. That code proves nothing:
 * a wrong launcher and a tracer that was not loaded both give it.
 *
 * @param processes how many ranks were asked for; 0 leaves that to a script
 */
record Judge(boolean hasTracer, boolean mayLackMpi, int processes) {
  /** Shells and launchers add a signal's number to this. */
  static final int KILLED_BY_SIGNAL = 128;

  Outcome of(List<MpiLaunch> launches) throws IOException {
    List<MpiLaunch> traced =
        launches.stream().filter(launch -> !launch.traces().isEmpty()).toList();
    if (traced.isEmpty()) {
      return wasMeantToUseMpi(launches) ? Outcome.UNTRACED : Outcome.FINISHED;
    }
    // A script's launches may differ in size, and share the allocation.
    int expected = traced.size() > 1 || mayLackMpi ? 0 : processes;
    for (MpiLaunch launch : traced) {
      Outcome outcome = ofWorld(launch.traces(), expected);
      if (outcome != Outcome.FINISHED) {
        return outcome;
      }
    }
    return Outcome.FINISHED;
  }

  /** Job scripts start a serial program through a launcher too, but on one rank. */
  private boolean wasMeantToUseMpi(List<MpiLaunch> launches) throws IOException {
    if (!mayLackMpi) {
      return hasTracer;
    }
    for (MpiLaunch launch : launches) {
      if (launch.hasSeveralRanks()) {
        return true;
      }
    }
    return false;
  }

  private static Outcome ofWorld(List<MpiLaunch.RankFile> traces, int expected) {
    int size = expected > 0 ? expected : traces.get(0).worldSize();
    // A launcher of another MPI starts each rank as a world of its own.
    if (traces.stream().anyMatch(trace -> trace.worldSize() != size)
        || (expected == 0 && size == 1 && traces.size() > 1)) {
      return Outcome.WRONG_WORLD;
    }
    if (traces.size() > size) {
      return Outcome.MANY_WORLDS;
    }
    return traces.stream().filter(trace -> !trace.detail().equals("open")).count() < size
        ? Outcome.UNFINISHED
        : Outcome.FINISHED;
  }
}
