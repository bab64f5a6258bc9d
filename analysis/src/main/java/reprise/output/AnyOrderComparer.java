package reprise.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import reprise.stamp.OwnStamps;
import reprise.stamp.Stamp;
import reprise.stamp.StampPairing;

/** Compares what several ranks printed into one stream, where the order of lines is chance. */
record AnyOrderComparer(String file, LineMask mask, LineTally tally, StampPairing stamps) {
  /** A line's position is its number, counted from {@code start}. */
  void compare(byte[] textA, byte[] textB, long start) {
    List<Line> a = linesOf(textA, start);
    List<Line> b = linesOf(textB, start);
    List<Line> restOfA = without(a, b, Line::letters);
    Map<Line, Set<Stamp>> found = new HashMap<>();
    List<Line> generalA = general(restOfA, stamps.one(), found);
    List<Line> generalB = general(without(b, a, Line::letters), stamps.other(), found);
    Map<Long, List<Line>> inA = byShape(generalA);
    Map<Long, List<Line>> inB = byShape(generalB);
    // Equal lines stay among those of their shape, so that a time is paired with its double.
    Map<Long, List<Line>> inBoth = byShape(without(a, restOfA, Line::letters));
    for (long shape :
        Stream.concat(inA.keySet().stream(), inB.keySet().stream()).distinct().toList()) {
      List<Line> one = inA.getOrDefault(shape, List.of());
      List<Line> other = inB.getOrDefault(shape, List.of());
      if (one.size() != other.size()) {
        tally.addUnlike(
            one.isEmpty() ? null : one.get(0), other.isEmpty() ? null : other.get(0), -1);
        continue;
      }
      tally.addStamps(one.get(0), other.get(0), found.getOrDefault(one.get(0), Set.of()));
      List<Line> equal = inBoth.getOrDefault(shape, List.of());
      compareLines(
          Stream.concat(one.stream(), equal.stream()).toList(),
          Stream.concat(other.stream(), equal.stream()).toList());
    }
  }

  private List<Line> linesOf(byte[] text, long start) {
    List<String> lines = mask.linesOf(file, new String(text, UTF_8));
    return IntStream.range(0, lines.size())
        .mapToObj(at -> Line.of(lines.get(at)).at(start + at))
        .toList();
  }

  private static List<Line> without(
      List<Line> lines, List<Line> others, Function<Line, String> key) {
    Map<String, Integer> left = new HashMap<>();
    others.forEach(line -> left.merge(key.apply(line), 1, Integer::sum));
    return lines.stream()
        .filter(line -> left.merge(key.apply(line), -1, Integer::sum) < 0)
        .toList();
  }

  private static List<Line> general(List<Line> lines, OwnStamps own, Map<Line, Set<Stamp>> found) {
    List<Line> general = new ArrayList<>();
    for (Line line : lines) {
      Set<Stamp> stamps = EnumSet.noneOf(Stamp.class);
      String letters = own.general(line.letters(), stamps);
      general.add(stamps.isEmpty() ? line : line.restamped(letters));
      if (!stamps.isEmpty()) {
        found.put(general.get(general.size() - 1), stamps);
      }
    }
    return general;
  }

  private static Map<Long, List<Line>> byShape(List<Line> lines) {
    return lines.stream()
        .collect(Collectors.groupingBy(Line::shapeHash, LinkedHashMap::new, Collectors.toList()));
  }

  /** Each column is sorted by itself, since a measured time would pair the wrong lines. */
  private void compareLines(List<Line> a, List<Line> b) {
    List<Integer> alike = new ArrayList<>();
    for (int column = 0; column < a.get(0).numbers(); column++) {
      List<Line> sortedA = sortedBy(column, a);
      List<Line> sortedB = sortedBy(column, b);
      boolean differs = false;
      for (int at = 0; at < a.size(); at++) {
        differs |= tally.compareNumbers(sortedA.get(at), sortedB.get(at), column);
      }
      if (!differs) {
        alike.add(column);
      }
    }
    // The same numbers may still stand together otherwise.
    List<Line> unmatched =
        without(a, b, line -> alike.stream().map(line::digitsOf).collect(joining(" ")));
    if (!unmatched.isEmpty()) {
      tally.addUnlike(unmatched.get(0), b.get(0), -1);
    }
  }

  private static List<Line> sortedBy(int column, List<Line> lines) {
    record Keyed(double value, Line line) {}
    return lines.stream()
        .map(line -> new Keyed(line.value(column), line))
        .sorted(
            Comparator.comparingDouble(Keyed::value)
                .thenComparing(keyed -> keyed.line.digitsOf(column)))
        .map(Keyed::line)
        .toList();
  }
}
