package reprise.comparison;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import reprise.graph.DetailedGraph;
import reprise.graph.ModelFile;
import reprise.parallel.Parallel;
import reprise.source.AlignedRun;
import reprise.source.PairFindings;
import reprise.source.Panel;

/**
 * The pairs of runs in which sources are sought: the members of a panel with each other, and every
 * other run with each member. Where runs are small all are members; else the first is, and those
 * that were first to make some choice.
 */
record RunPairs(List<ComparedRun> members, List<ComparedRun> others) {
  static final RunPairs NONE = new RunPairs(List.of(), List.of());

  /** Bounds the panel's size times the events of all runs. */
  private static final long EVENTS_TO_COMPARE = 5_000_000;

  /** Bounds the panel's memory. */
  private static final long EVENTS_TO_KEEP = 4_000_000;

  static final int LARGEST_PANEL = 32;

  static RunPairs among(List<ComparedRun> runs) throws IOException {
    long usualPanel =
        EVENTS_TO_COMPARE / Math.max(1, runs.stream().mapToLong(ComparedRun::events).sum());
    List<ComparedRun> members = new ArrayList<>();
    List<ComparedRun> others = new ArrayList<>();
    Set<Long> knownChoosers = new HashSet<>();
    long keptEvents = 0;
    for (ComparedRun run : runs) {
      boolean isNovel = knownChoosers.addAll(ModelFile.readPathDigests(run.graphFile()).choosers());
      boolean fits = members.size() < LARGEST_PANEL && keptEvents + run.events() <= EVENTS_TO_KEEP;
      if (members.isEmpty() || (fits && (isNovel || members.size() < usualPanel))) {
        members.add(run);
        keptEvents += run.events();
      } else {
        others.add(run);
      }
    }
    return new RunPairs(members, others);
  }

  /** In the order in which they are compared. */
  List<ComparedRun> runs() {
    return Stream.concat(members.stream(), others.stream()).toList();
  }

  /** The runs for one of several jobs. The first has the panel's own pairs too. */
  List<ComparedRun> share(int part, int parts) {
    return Stream.concat(
            part == 0 ? members.stream() : Stream.of(),
            IntStream.range(0, others.size())
                .filter(at -> at % parts == part)
                .mapToObj(others::get))
        .toList();
  }

  /**
   * Compares the wanted runs and the members, and gives the findings by run. Several threads show
   * each run that they have read to {@code reader}, so that nobody has to read it again.
   */
  Map<Integer, PairFindings> compare(
      List<ComparedRun> wanted, BiConsumer<ComparedRun, DetailedGraph> reader) throws IOException {
    List<ComparedRun> needed =
        wanted.isEmpty()
            ? List.of()
            : Stream.concat(members.stream(), wanted.stream()).distinct().toList();
    var panel = new Panel();
    Map<Integer, PairFindings> found = new HashMap<>();
    Parallel.inOrder(
        needed,
        ExaminedRuns.bytesForOneOf(needed),
        run -> {
          var aligned = new AlignedRun(run.number(), run.origin().index().timeline());
          reader.accept(run, aligned.details());
          return aligned;
        },
        run ->
            found.put(
                run.number, found.size() < members.size() ? panel.admit(run) : panel.compare(run)));
    return found;
  }
}
