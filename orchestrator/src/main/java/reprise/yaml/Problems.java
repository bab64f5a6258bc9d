package reprise.yaml;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import reprise.files.BadInputException;
import reprise.files.FileErrors;

/** Collects all that is wrong with a file, so that the user can mend it in one go. */
public final class Problems {
  private static final int MOST_SHOWN = 30;

  private record Problem(Place place, String cause) {}

  private final Set<Problem> found = new LinkedHashSet<>();

  public void add(Place place, String cause) {
    found.add(new Problem(place, cause));
  }

  public int count() {
    return found.size();
  }

  /** Runs a step; if that refuses its input, notes the cause and gives nothing. */
  public <T> Optional<T> attempt(Place place, Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (BadInputException e) {
      add(place, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  /** A step that looks at files. */
  @FunctionalInterface
  public interface Check {
    void run() throws IOException;
  }

  public void check(Place place, Check step) throws IOException {
    try {
      step.run();
    } catch (BadInputException | FileSystemException e) {
      add(place, FileErrors.describe(e));
    }
  }

  public void throwIfAny() {
    if (!found.isEmpty()) {
      throw refusal();
    }
  }

  BadInputException refusal() {
    String shown =
        found.stream()
            .sorted(Comparator.comparingInt(problem -> problem.place().line()))
            .limit(MOST_SHOWN)
            .map(problem -> problem.place() + ": " + problem.cause())
            .collect(joining("\n"));
    return new BadInputException(
        shown
            + (found.size() > MOST_SHOWN ? "\nand " + (found.size() - MOST_SHOWN) + " more" : ""));
  }
}
