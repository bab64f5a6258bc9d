package reprise.parallel;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Runs work that reads or writes files on all the cores that this process was granted. */
public final class Parallel {
  /** One thread takes the results, and more workers than this would only wait for it. */
  private static final int MOST_AHEAD = 4;

  /** The work for one item. */
  @FunctionalInterface
  public interface Work<T, R> {
    R apply(T item) throws IOException;
  }

  private Parallel() {}

  public static <T, R> List<R> map(List<T> items, Work<T, R> work) throws IOException {
    try {
      return items.parallelStream().map(item -> unchecked(work, item)).toList();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  /** Works on only as many items at once as half the heap holds. */
  public static <T, R> List<R> asMemoryAllows(List<T> items, long bytesOfEach, Work<T, R> work)
      throws IOException {
    var room = new Semaphore((int) Math.min(Integer.MAX_VALUE, affordable(bytesOfEach)));
    return map(
        items,
        item -> {
          room.acquireUninterruptibly();
          try {
            return work.apply(item);
          } finally {
            room.release();
          }
        });
  }

  private static long affordable(long bytesOfEach) {
    return Math.max(1, Runtime.getRuntime().maxMemory() / 2 / Math.max(1, bytesOfEach));
  }

  /**
   * Hands the results over in order while later ones are worked on, so that only a few exist at
   * once.
   */
  public static <T, R> void inOrder(
      List<T> items, long bytesOfEach, Work<T, R> work, Consumer<R> taker) throws IOException {
    int ahead =
        (int)
            Math.min(
                affordable(bytesOfEach),
                Math.min(Runtime.getRuntime().availableProcessors(), MOST_AHEAD));
    ExecutorService workers = Executors.newFixedThreadPool(ahead);
    Deque<CompletableFuture<R>> started = new ArrayDeque<>();
    try {
      for (Iterator<T> left = items.iterator(); left.hasNext() || !started.isEmpty(); ) {
        while (left.hasNext() && started.size() < ahead) {
          T item = left.next();
          started.add(CompletableFuture.supplyAsync(() -> unchecked(work, item), workers));
        }
        taker.accept(started.remove().join());
      }
    } catch (CompletionException e) {
      if (e.getCause() instanceof UncheckedIOException failure) {
        throw requireNonNull(failure.getCause());
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException fault ? fault : e;
    } finally {
      workers.shutdownNow();
    }
  }

  private static <T, R> R unchecked(Work<T, R> work, T item) {
    try {
      return work.apply(item);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
