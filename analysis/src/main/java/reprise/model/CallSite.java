package reprise.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An MPI function and the place that called it.
 *
 * @param frames the calls that led here, innermost first
 */
public record CallSite(String function, List<Frame> frames, @Nullable MpiLaunch mpiLaunch) {
  public CallSite(String function, List<Frame> frames) {
    this(function, frames, null);
  }

  public CallSite in(MpiLaunch launch) {
    return new CallSite(function, frames, launch);
  }

  /** One of the calls that led to a site. */
  public sealed interface Frame {}

  /** An address within a call instruction, as its module's own ELF file numbers it. */
  public record Address(String module, long address) implements Frame {}

  /** A place that an interpreter has named itself. */
  public record Line(String file, String function, int line) implements Frame {}
}
