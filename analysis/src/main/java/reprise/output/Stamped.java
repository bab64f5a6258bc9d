package reprise.output;

import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import reprise.stamp.Stamp;

/**
 * A place at which two runs differ in that each spells its own circumstances.
 *
 * @param inA the first such line, or the first run's name of the file; otherwise empty
 */
public record Stamped(Difference.Place place, Set<Stamp> stamps, String inA, String inB) {
  /** Such as "time and host". */
  public String what() {
    return stamps.stream().sorted().map(Stamp::noun).collect(Collectors.joining(" and "));
  }

  public String describe() {
    return place.file()
        + ": it has another "
        + what()
        + (inB.isEmpty()
            ? ""
            : ", in \"" + Difference.quote(inB, UnaryOperator.identity()).strip() + '"');
  }

  /** For one that has turned out to be no stamp. */
  public Difference asDifference() {
    String finding =
        place.kind() == Difference.Kind.LINE ? "" : (place.shape() + " differs").strip();
    return new Difference(
        place,
        place.kind() == Difference.Kind.FILE ? "" : inA,
        inB,
        finding,
        Deviation.BEYOND_NUMBERS,
        Positions.NONE,
        Figures.NONE);
  }
}
