package reprise.model;

import org.jspecify.annotations.Nullable;

/**
 * One of the times that a run started MPI. A run that did so only once has none: null stands for
 * its only launch, which counts as the first.
 *
 * @param number from 1, among the launches that left traces
 * @param program its file name
 */
public record MpiLaunch(int number, String program) {
  public static final int FIRST = 1;

  public static int numberOf(@Nullable MpiLaunch launch) {
    return launch == null ? FIRST : launch.number;
  }

  /** Such as " in MPI launch 2 (icoFoam)", to follow what happened there. */
  public static String suffixFor(@Nullable MpiLaunch launch) {
    if (launch == null) {
      return "";
    }
    return " in MPI launch "
        + launch.number
        + (launch.program.isEmpty() ? "" : " (" + launch.program + ")");
  }
}
