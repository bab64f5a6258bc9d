package reprise.archive;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.comparison.Estimate;
import reprise.comparison.KernelResult;
import reprise.report.Findings;
import reprise.report.SourceWords;
import reprise.results.CellResult;
import reprise.results.Measurements;
import reprise.results.Verdict;
import reprise.source.Origin;
import reprise.source.Source;
import reprise.text.Numbers;

/**
 * One cell's findings in two outcomes: a sentence for each that changed, and for each measure that
 * did not.
 */
record CellChanges(List<String> changed, List<String> unchanged) {
  static CellChanges between(CellResult a, CellResult b) {
    var changes = new CellChanges(new ArrayList<>(), new ArrayList<>());
    changes.compareWords("Verdict", a.verdict(), b.verdict());
    changes.compareWords("Matching", a.matching(), b.matching());
    changes.compareWords("Outputs", a.outputs(), b.outputs());
    if ((a.failedAttempts() > 0) != (b.failedAttempts() > 0)) {
      changes.changed.add(
          "Failed attempts: " + a.failedAttempts() + " -> " + b.failedAttempts() + ".");
    }
    // A side with nothing to compare has no sources, whatever its program does.
    if (tellsSources(a) && tellsSources(b)) {
      changes.compareSources(a.sources(), b.sources());
    } else if (!a.sources().isEmpty() || !b.sources().isEmpty()) {
      changes.unchanged.add(
          "Sources: the "
              + (tellsSources(a) ? "second" : "first")
              + " has too few whole traces to tell.");
    }
    changes.compareKernels(a.kernels(), b.kernels());
    changes.compareMetrics(a.metrics(), b.metrics());
    if (a.wallSeconds() != null && b.wallSeconds() != null) {
      // Two machines always differ in speed, which is no finding.
      changes.unchanged.add(
          sentence("Seconds a run", a.wallSeconds().estimate(), b.wallSeconds().estimate()));
    }
    return changes;
  }

  private static boolean tellsSources(CellResult cell) {
    return cell.matching() != null || tellsSourcesWithoutMpi(cell);
  }

  /** Otherwise it may have sources that nobody has looked for. */
  static boolean tellsSourcesWithoutMpi(CellResult cell) {
    return !cell.wasTraced()
        && !cell.hasTracingOff()
        && (cell.verdict() == Verdict.DETERMINISTIC || !cell.sources().isEmpty());
  }

  private void compareWords(String what, @Nullable Enum<?> a, @Nullable Enum<?> b) {
    if (!Objects.equals(a, b)) {
      changed.add(what + ": " + word(a) + " -> " + word(b) + ".");
    }
  }

  private static String word(@Nullable Enum<?> value) {
    return value == null ? "not known" : Findings.word(value);
  }

  /** An edit above a source moves its line, and it is still the same source. */
  private void compareSources(List<Source> a, List<Source> b) {
    Map<String, List<String>> before = linesByCall(a, b);
    Map<String, List<String>> after = linesByCall(b, a);
    surplus(before, after).forEach(place -> changed.add("Source gone: " + place + "."));
    surplus(after, before).forEach(place -> changed.add("New source: " + place + "."));
    before.forEach(
        (call, places) -> {
          List<String> now = after.getOrDefault(call, List.of());
          if (now.size() == places.size()) {
            now.forEach(place -> unchanged.add("Source in both: " + place + "."));
          }
        });
  }

  static Stream<String> newSources(CellResult a, CellResult b) {
    return surplus(linesByCall(b.sources(), a.sources()), linesByCall(a.sources(), b.sources()));
  }

  /** The places that only one side has, of the calls that it has in more places. */
  private static Stream<String> surplus(
      Map<String, List<String>> own, Map<String, List<String>> other) {
    return own.entrySet().stream()
        .flatMap(
            call -> {
              List<String> others = other.getOrDefault(call.getKey(), List.of());
              return others.size() < call.getValue().size()
                  ? call.getValue().stream().filter(place -> !others.contains(place))
                  : Stream.empty();
            });
  }

  /** Where the other side knows a call but not its origin, only the calls can be compared. */
  private static Map<String, List<String>> linesByCall(List<Source> sources, List<Source> others) {
    Set<String> withoutOrigin =
        others.stream()
            .filter(other -> other.origin() == null)
            .map(CellChanges::callOf)
            .collect(Collectors.toSet());
    Map<String, List<String>> places = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (Source source : sources) {
      Origin origin = source.origin();
      String place = SourceWords.name(source) + ", " + Findings.word(source.cause());
      String key =
          origin == null || withoutOrigin.contains(callOf(source))
              ? callOf(source)
              : String.join(" ", origin.file(), origin.function(), origin.aspect().factor().name());
      if (seen.add(place)) {
        places.computeIfAbsent(key, unused -> new ArrayList<>()).add(place);
      }
    }
    return places;
  }

  private static String callOf(Source source) {
    return source.cause() == Source.Cause.FACTOR
        ? String.valueOf(source.because())
        : String.join(
            " ", source.file(), source.function(), source.mpiFunction(), source.cause().name());
  }

  private void compareKernels(List<KernelResult> a, List<KernelResult> b) {
    for (KernelResult before : a) {
      b.stream()
          .filter(after -> after.id().equals(before.id()))
          .findFirst()
          .ifPresentOrElse(
              after -> {
                if (before.hasDistance() || after.hasDistance()) {
                  compareMeans(
                      "Mean distance under " + before.id(),
                      before.meanDistance(),
                      after.meanDistance());
                }
              },
              () -> unchanged.add("Only the first has distances under " + before.id() + "."));
    }
  }

  private void compareMetrics(List<Measurements.Metric> a, List<Measurements.Metric> b) {
    for (String name :
        Stream.concat(a.stream(), b.stream()).map(Measurements.Metric::name).distinct().toList()) {
      Measurements.Metric before =
          a.stream().filter(metric -> metric.name().equals(name)).findFirst().orElse(null);
      Measurements.Metric after =
          b.stream().filter(metric -> metric.name().equals(name)).findFirst().orElse(null);
      if (before == null || after == null) {
        changed.add("Metric " + name + ": only in the " + (before == null ? "second." : "first."));
      } else if (before.spread() != null && after.spread() != null) {
        compareMeans("Metric " + name, before.estimate(), after.estimate());
      } else if (!before.commonest().equals(after.commonest())
          && Math.min(before.distinctValues(), after.distinctValues()) == 1) {
        changed.add(
            "Metric " + name + ": " + before.commonest() + " -> " + after.commonest() + ".");
      }
    }
  }

  private void compareMeans(String what, @Nullable Estimate a, @Nullable Estimate b) {
    (a != null && b != null && b.minus(a).excludesZero() ? changed : unchanged)
        .add(sentence(what, a, b));
  }

  private static String sentence(String what, @Nullable Estimate a, @Nullable Estimate b) {
    if (a == null || b == null) {
      return what + ": too few runs to compare.";
    }
    Estimate change = b.minus(a);
    if (change.error() == 0) {
      return what
          + ": "
          + Numbers.significant(a.mean(), 12)
          + (change.mean() == 0 ? " in both." : " -> " + Numbers.significant(b.mean(), 12) + ".");
    }
    return what
        + ": "
        + Numbers.significant(a.mean(), 4)
        + " -> "
        + Numbers.significant(b.mean(), 4)
        + (change.excludesZero() ? ", a change" : ", within chance")
        + " (95% interval of the difference: "
        + Numbers.significant(change.low(), 3)
        + " to "
        + Numbers.significant(change.high(), 3)
        + ").";
  }
}
