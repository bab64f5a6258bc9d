package reprise.profile;

import java.util.List;

/**
 * How a cell's runs used MPI. Messages are counted where they are sent, as a mean over the runs.
 *
 * @param functions for one rank in one run, over all ranks and runs; the most time first
 */
public record Profile(List<FunctionUse> functions, List<SizeClass> messageSizes, Traffic matrix) {
  /** One MPI function. Failed polls are among its calls. */
  public record FunctionUse(String function, Spread calls, Spread bytes, Spread seconds) {}

  /** Messages of {@code from} to {@code to} bytes. */
  public record SizeClass(long from, long to, double messages) {}

  /** Senders in rows, receivers in columns. In a large world each stands for several ranks. */
  public record Traffic(int ranksPerRow, List<List<Double>> messages, List<List<Double>> bytes) {}
}
