package reprise.graph;

import java.util.List;
import reprise.model.FunctionNames;
import reprise.model.SourceFrame;

/**
 * An MPI function and the source lines that led to it, innermost first.
 *
 * @param id the same in every run, and for all copies that a compiler made of the call
 */
public record CallPath(long id, String function, List<SourceFrame> frames) {
  public static CallPath of(String function, List<SourceFrame> frames) {
    long id = Hash.of(function);
    for (SourceFrame frame : frames) {
      // Without its folder, since a script may build the program anew in each run's.
      id = Hash.of(id, Hash.of(frame.inFull()));
    }
    return new CallPath(id, function, frames);
  }

  /** Its innermost call. Without a line, all calls from one routine read alike. */
  public String place() {
    if (frames.isEmpty()) {
      return function;
    }
    SourceFrame frame = frames.get(0);
    String routine =
        frame.function().isEmpty() ? frame.fileName() : FunctionNames.shorten(frame.function());
    return function + " in " + (frame.line() > 0 ? frame : routine);
  }
}
