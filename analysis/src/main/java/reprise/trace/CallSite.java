package reprise.trace;

import java.util.List;

/**
 * An MPI function and the place that called it.
 *
 * @param frames the calls that led here, innermost first
 */
public record CallSite(String function, List<Frame> frames) {
  /** An address within a call instruction, as its module's own ELF file numbers it. */
  public record Frame(String module, long address) {}
}
