package reprise.source;

import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.graph.CallPath;

/** What the pairs of one run and each member of the panel have shown. */
public record PairFindings(int format, List<Charge> charges) {
  public static final int FORMAT = 1;

  /** The first proof that a call is a source. */
  public record Proof(
      Source.Example example, @Nullable CallPath completedAt, List<Source.Rival> rivals) {}

  /** What speaks against one call path under one cause, with the fields of {@link Suspect}. */
  public record Charge(
      CallPath path,
      Source.Cause cause,
      long calls,
      long varied,
      @Nullable Proof proof,
      long alternative,
      List<Source.Consequence> blamed) {}

  /** The sources, those that account for most first. Earlier findings give the examples. */
  public static List<Source> sourcesIn(List<PairFindings> all) {
    var suspects = new Suspects();
    all.forEach(suspects::add);
    return suspects.ranked();
  }
}
