package reprise.graph;

import java.util.List;
import reprise.trace.SourceFrame;

/**
 * An MPI function and the source lines that led to it, innermost first.
 *
 * @param id the same in every run, and for all copies that a compiler made of the call
 */
public record CallPath(long id, String function, List<SourceFrame> frames) {
  static CallPath of(String function, List<SourceFrame> frames) {
    long id = Hash.of(function);
    for (SourceFrame frame : frames) {
      // Without its folder, since a script may build the program anew in each run's.
      id = Hash.of(id, Hash.of(frame.toString()));
    }
    return new CallPath(id, function, frames);
  }
}
