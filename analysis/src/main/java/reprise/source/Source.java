package reprise.source;

import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.graph.CallPath;
import reprise.trace.SourceFrame;

/**
 * A call that makes runs differ. docs/sources.md explains each field.
 *
 * @param share of the events that differ, the part that this call accounts for
 * @param calls how many of its calls were compared between two runs
 * @param varied how many of those differed
 */
public record Source(
    String file,
    int line,
    String function,
    String mpiFunction,
    Cause cause,
    List<SourceFrame> callPath,
    double share,
    long calls,
    long varied,
    Example example,
    @Nullable Call completedAt,
    List<Rival> competingSends,
    List<Consequence> consequences,
    @Nullable Code code) {

  /** Why a call varies. */
  public enum Cause {
    WILDCARD,
    COMPLETION_ORDER,
    PROGRAM
  }

  /**
   * A call of an MPI function. Without debug information, {@code file} is the module, the line is
   * 0, and {@code offset} tells one call from another.
   */
  public record Call(String file, int line, long offset, String function, String mpiFunction) {
    static Call of(CallPath path) {
      return of(path.function(), path.frames());
    }

    private static Call of(String mpiFunction, List<SourceFrame> frames) {
      SourceFrame frame = frames.isEmpty() ? new SourceFrame("", "", 0, 0) : frames.get(0);
      return new Call(
          frame.fileName(), frame.line(), frame.offset(), frame.function(), mpiFunction);
    }
  }

  /** What one rank did in two runs, in words that follow "rank 3". */
  public record Example(int rank, int runA, String inA, int runB, String inB) {}

  /** The ranks whose sends from one line competed in the example. */
  public record Rival(Call send, List<Integer> ranks) {}

  /** A call that differs only because of a source. */
  public record Consequence(Call call, long events) {}

  /** The lines around a call. */
  public record Code(int firstLine, List<String> lines) {}

  public Call call() {
    return Call.of(mpiFunction, callPath);
  }

  public Source with(@Nullable Code around) {
    return new Source(
        file,
        line,
        function,
        mpiFunction,
        cause,
        callPath,
        share,
        calls,
        varied,
        example,
        completedAt,
        competingSends,
        consequences,
        around);
  }
}
