package reprise.graph;

import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.model.FunctionNames;
import reprise.model.MpiLaunch;
import reprise.model.SourceFrame;

/**
 * An MPI function and the source lines that led to it, innermost first.
 *
 * @param id the same in every run, and for all copies that a compiler made of the call
 */
public record CallPath(
    long id, String function, List<SourceFrame> frames, @Nullable MpiLaunch mpiLaunch) {
  public static CallPath of(
      String function, List<SourceFrame> frames, @Nullable MpiLaunch mpiLaunch) {
    long id = Hash.of(function);
    for (SourceFrame frame : frames) {
      // Without its folder, since a script may build the program anew in each run's.
      id = Hash.of(id, Hash.of(frame.inFull()));
    }
    return new CallPath(
        Hash.inLaunch(id, MpiLaunch.numberOf(mpiLaunch)), function, frames, mpiLaunch);
  }

  /** The number of its MPI launch. */
  public int launch() {
    return MpiLaunch.numberOf(mpiLaunch);
  }

  /** The id tells launches apart. A run that failed in its first has no name for that. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CallPath path && id == path.id && frames.equals(path.frames);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(id);
  }

  /** Its innermost call. Without a line, all calls from one routine read alike. */
  public String place() {
    if (frames.isEmpty()) {
      return function + MpiLaunch.suffixFor(mpiLaunch);
    }
    SourceFrame frame = frames.get(0);
    String routine =
        frame.function().isEmpty() ? frame.fileName() : FunctionNames.shorten(frame.function());
    return function
        + " in "
        + (frame.line() > 0 ? frame : routine)
        + MpiLaunch.suffixFor(mpiLaunch);
  }
}
