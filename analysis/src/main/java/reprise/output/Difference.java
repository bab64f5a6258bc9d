package reprise.output;

/**
 * The first case of one way in which the results of two runs differ.
 *
 * @param inA the line in the first run; empty if it has none, or the file is not compared by lines
 * @param relative the largest relative difference of the numbers; infinite where more than they
 *     differ
 */
public record Difference(
    Place place, String inA, String inB, double relative, boolean hasUnitOfTime, boolean isCoarse) {
  /**
   * The same in all pairs of runs.
   *
   * @param shape of the lines; empty for the file as a whole
   * @param column which of their numbers; -1 for whether and where such lines stand
   */
  public record Place(String file, String shape, int column) {}

  static Difference beyondNumbers(String file, String shape, String inA, String inB) {
    return new Difference(
        new Place(file, shape, -1), inA, inB, Double.POSITIVE_INFINITY, false, false);
  }

  public Difference and(Difference later) {
    return new Difference(
        place,
        inA,
        inB,
        Math.max(relative, later.relative),
        hasUnitOfTime && later.hasUnitOfTime,
        isCoarse && later.isCoarse);
  }
}
