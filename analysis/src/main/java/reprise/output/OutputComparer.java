package reprise.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reprise.arrays.ArrayFile;
import reprise.arrays.ArrayFormat;

/**
 * Compares what two runs printed and wrote.
 *
 * @param matters takes a file's name, or that of a stream
 * @param ignored leaves out the lines in which one is found, and the files and datasets whose whole
 *     name it matches
 * @param inputs for each file that runs were given in several versions, the SHA-256 of those
 */
public record OutputComparer(
    Predicate<String> matters,
    NamedNumbers named,
    List<Pattern> ignored,
    Tolerance tolerance,
    List<OwnFormat> ownFormats,
    Map<String, Set<String>> inputs) {
  /**
   * What git and Python keep for themselves, and renew whenever a file has another inode or path.
   */
  private static final Pattern BOOKKEEPING =
      Pattern.compile("(^|/)(\\.git/index|\\.hg/dirstate|__pycache__/[^/]*\\.pyc)$");

  private static final String IN_ONLY_ONE = "only one of the two has it";

  public OutputComparer(Predicate<String> matters, List<Pattern> ignored) {
    this(matters, NamedNumbers.NONE, ignored, Tolerance.NONE, List.of(), Map.of());
  }

  public OutputComparer withInputs(Map<String, Set<String>> versions) {
    return new OutputComparer(matters, named, ignored, tolerance, ownFormats, versions);
  }

  public OutputComparer restrictedTo(Predicate<String> names) {
    return new OutputComparer(matters.and(names), named, ignored, tolerance, ownFormats, inputs);
  }

  public OutputComparer withMetrics(NamedNumbers.Metrics reader) {
    var numbers = new NamedNumbers(named.datasets(), named.wholeFiles(), named.metrics(), reader);
    return new OutputComparer(matters, numbers, ignored, tolerance, ownFormats, inputs);
  }

  /** Leaves out what only spells each run's own circumstances. */
  public Map<Difference.Place, Difference> compare(RunOutput a, RunOutput b) throws IOException {
    return compare(a, b, Stretch.NONE).found();
  }

  public Differences compare(RunOutput a, RunOutput b, Stretch stretch) throws IOException {
    var pairing = new Pairing(tolerance, stretch, a.circumstances(), b.circumstances());
    try (var joined = new JoinedFiles()) {
      compare(a, b, a.pairedWith(b, joined), pairing);
    }
    return pairing.differences();
  }

  private void compare(RunOutput a, RunOutput b, List<ResultPair> pairs, Pairing pairing)
      throws IOException {
    Map<String, String> metricsA = named.reader().of(a.folder());
    Map<String, String> metricsB = named.reader().of(b.folder());
    for (String metric : named.metrics()) {
      MetricComparer.compare(metric, metricsA.get(metric), metricsB.get(metric), tolerance)
          .ifPresent(pairing::add);
    }
    Map<String, Long> bytesBefore = new HashMap<>();
    for (ResultPair pair : pairs) {
      String name = pair.name();
      Path one = pair.one().file();
      Path other = pair.other().file();
      if (!counts(name) || (isAsGiven(name, pair.one()) && isAsGiven(name, pair.other()))) {
        continue;
      }
      long firstPosition = bytesBefore.getOrDefault(name, 0L);
      bytesBefore.put(name, firstPosition + (one == null ? 0 : one.toFile().length()));
      if (!pair.stampsInName().isEmpty()) {
        var place = new Difference.Place(Difference.Kind.FILE, name, "");
        pairing.add(new Stamped(place, pair.stampsInName(), pair.ownName(), ""));
      }
      if (!pair.isInBoth()) {
        pairing.add(Difference.ofFile(name, IN_ONLY_ONE));
      } else if (one == null || other == null) {
        if (!Objects.equals(pair.one().sha256(), pair.other().sha256())) {
          pairing.add(
              Difference.of(
                  new Difference.Place(Difference.Kind.DIGEST, name, ""),
                  "its digests differ, and it was not kept"));
        }
      } else if (Files.mismatch(one, other) >= 0) {
        var mask = new LineMask(ignored, pair.lines().mayBeLaunchers());
        new FileComparer(name, this, mask, pairing, firstPosition)
            .compare(one, other, pair.lines().areInOrder());
      }
    }
  }

  /** Whether the run has printed or written anything that matters. */
  public boolean findsAnythingIn(RunOutput run) throws IOException {
    return !named.reader().of(run.folder()).isEmpty()
        || run.namesWithContent().stream().anyMatch(this::counts);
  }

  /**
   * The named metrics and datasets that a run lacks. Two runs that both lack one do not differ in
   * it, and yet nothing is known about it.
   */
  public List<String> namesMissingIn(RunOutput run) throws IOException {
    List<String> missing = new ArrayList<>(named.metrics());
    missing.removeAll(named.reader().of(run.folder()).keySet());
    Map<String, ResultPair.Side> made = run.ownFiles();
    for (NamedNumbers.Dataset dataset : named.datasets()) {
      if (made.entrySet().stream()
          .filter(file -> dataset.files().test(file.getKey()))
          .noneMatch(file -> mayHold(file.getKey(), file.getValue().file(), dataset))) {
        missing.add(dataset.entry());
      }
    }
    return missing;
  }

  /** A file that was not kept or cannot be read is compared as a whole, with whatever it holds. */
  private static boolean mayHold(String name, @Nullable Path file, NamedNumbers.Dataset dataset) {
    if (file == null) {
      return true;
    }
    try (var content = new Content(file)) {
      Optional<ArrayFormat> format = content.format();
      if (format.isEmpty()) {
        return false;
      }
      try (ArrayFile arrays = content.openAs(format.get())) {
        return arrays.entries().keySet().stream().anyMatch(array -> dataset.covers(name, array));
      }
    } catch (IOException | RuntimeException e) {
      return true;
    }
  }

  /** A run without the file may be from before or after it was an input. */
  private boolean isAsGiven(String name, ResultPair.Side side) throws IOException {
    Set<String> versions = inputs.get(name);
    return versions != null
        && (side.equals(ResultPair.Side.MISSING)
            ? versions.size() == 1
            : versions.contains(side.sha256()));
  }

  /** Whether a file or a stream is among the results. */
  public boolean counts(String name) {
    return matters.test(name)
        && !BOOKKEEPING.matcher(name).find()
        && ignored.stream().noneMatch(pattern -> pattern.matcher(name).matches());
  }
}
