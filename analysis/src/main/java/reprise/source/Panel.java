package reprise.source;

import java.util.ArrayList;
import java.util.List;

/**
 * The runs with which every other is compared. What one comparison finds depends on the panel
 * alone, so that jobs can share the rest in any way and still come to the same sources.
 */
public final class Panel {
  private final List<AlignedRun> members = new ArrayList<>();
  private final Suspects known = new Suspects();

  /** The sources of a few runs, each of which is compared with each. */
  public static List<Source> sourcesAmong(List<AlignedRun> runs) {
    var panel = new Panel();
    runs.forEach(panel::admit);
    return panel.known.ranked();
  }

  /** Compares the run with the members, and then makes it one. */
  public PairFindings admit(AlignedRun run) {
    PairFindings found = compare(run);
    known.add(found);
    members.add(run);
    return found;
  }

  public PairFindings compare(AlignedRun run) {
    Suspects suspects = known.proofsAlone();
    members.stream()
        .filter(member -> member.graph.ranks() == run.graph.ranks())
        .forEach(member -> compare(new Side(member), new Side(run), suspects));
    return suspects.findings();
  }

  private static void compare(Side a, Side b, Suspects suspects) {
    Alignment.align(a, b);
    WildcardCheck.compare(a, b, suspects);
    PollCheck.compare(a, b, suspects);
    Causality.Reach inA = a.run.causality.spread(a.firstDiffering);
    Causality.Reach inB = b.run.causality.spread(b.firstDiffering);
    ProgramCheck.compare(a, inA, b, inB, suspects);
    Blame.assign(a, inA);
    Blame.assign(b, inB);
  }
}
