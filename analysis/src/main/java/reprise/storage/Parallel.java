package reprise.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Runs work that reads or writes files on all the cores that this process was granted. */
public final class Parallel {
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

  private static <T, R> R unchecked(Work<T, R> work, T item) {
    try {
      return work.apply(item);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
