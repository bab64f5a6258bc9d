package reprise.graph;

import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.trace.Gap;

/**
 * What verdicts are drawn from: digests of one run, and how far they can be trusted.
 *
 * @param events equal when every rank had the same events, matched the same way
 * @param matching equal when every posted receive met the same send; null if the source cannot tell
 * @param structure equal when the event graphs are
 */
public record Execution(
    long events, @Nullable Long matching, long structure, Counts counts, List<Gap> gaps) {

  /** The size of a run, or of several together. */
  public record Counts(long events, long sends, long unmatchedSends, long unmatchedReceives) {
    public static final Counts NONE = new Counts(0, 0, 0, 0);

    public Counts plus(Counts other) {
      return new Counts(
          events + other.events,
          sends + other.sends,
          unmatchedSends + other.unmatchedSends,
          unmatchedReceives + other.unmatchedReceives);
    }
  }
}
