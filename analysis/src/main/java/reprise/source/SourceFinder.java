package reprise.source;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Names the calls that make runs differ. Each run is compared with a panel of earlier ones: with
 * all where runs are small, and at least with the first and with those that were first to make a
 * call.
 */
public final class SourceFinder {
  /** Bounds the panel's size times the events of all runs. */
  private static final long EVENTS_TO_COMPARE = 5_000_000;

  /** Bounds the panel's memory. */
  private static final long EVENTS_TO_KEEP = 4_000_000;

  private static final int LARGEST_PANEL = 32;

  private final long usualPanel;
  private final List<AlignedRun> panel = new ArrayList<>();
  private final Set<Long> knownLanes = new HashSet<>();
  private final Suspects suspects = new Suspects();
  private long keptEvents;

  /** Takes the number of events in all the runs that will be added. */
  public SourceFinder(long events) {
    usualPanel = Math.max(1, EVENTS_TO_COMPARE / Math.max(1, events));
  }

  public void add(AlignedRun run) {
    panel.stream()
        .filter(earlier -> earlier.graph.ranks() == run.graph.ranks())
        .forEach(earlier -> compare(new Side(earlier), new Side(run)));
    boolean isNovel =
        knownLanes.addAll(
            Stream.of(run.wildcardLanes, run.pollLanes)
                .flatMap(lanes -> lanes.keys().stream())
                .toList());
    boolean fits =
        panel.size() < LARGEST_PANEL && keptEvents + run.graph.vertices() <= EVENTS_TO_KEEP;
    if (panel.isEmpty() || (fits && (isNovel || panel.size() < usualPanel))) {
      panel.add(run);
      keptEvents += run.graph.vertices();
    }
  }

  private void compare(Side a, Side b) {
    Alignment.align(a, b);
    WildcardCheck.compare(a, b, suspects);
    PollCheck.compare(a, b, suspects);
    Causality.Reach inA = a.run.causality.spread(a.firstDiffering);
    Causality.Reach inB = b.run.causality.spread(b.firstDiffering);
    ProgramCheck.compare(a, inA, b, inB, suspects);
    Blame.assign(a, inA);
    Blame.assign(b, inB);
  }

  /** Call it once, after the last run. */
  public List<Source> sources() {
    return suspects.ranked();
  }
}
