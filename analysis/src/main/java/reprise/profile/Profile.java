package reprise.profile;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a cell's runs used MPI. Messages are counted where they are sent, as a mean over the runs.
 *
 * @param functions for one rank in one run, over all ranks and runs; the most time first
 * @param time null in results of Reprise 0.1.0
 */
public record Profile(
    List<FunctionUse> functions,
    List<SizeClass> messageSizes,
    Traffic matrix,
    @Nullable TimeUse time) {
  /**
   * The mean seconds of a rank from MPI_Init to MPI_Finalize.
   *
   * @param calls the costliest first
   */
  public record TimeUse(double computing, double waiting, double transfer, List<CallTime> calls) {
    public double seconds() {
      return computing + waiting + transfer;
    }
  }

  /** The share of one call in the program. */
  public record CallTime(String call, double waiting, double transfer) {
    public double seconds() {
      return waiting + transfer;
    }
  }

  /** One MPI function. Failed polls are among its calls. */
  public record FunctionUse(String function, Spread calls, Spread bytes, Spread seconds) {}

  /** Messages of {@code from} to {@code to} bytes. */
  public record SizeClass(long from, long to, double messages) {}

  /** Senders in rows, receivers in columns. In a large world each stands for several ranks. */
  public record Traffic(int ranksPerRow, List<List<Double>> messages, List<List<Double>> bytes) {}
}
