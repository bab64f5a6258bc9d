package reprise.slice;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Some whole numbers, such as ranks, runs or slices. No range means all. */
public record Selection(List<Range> ranges) {
  public static final Selection ALL = new Selection(List.of());

  /** Both ends are included. */
  public record Range(int from, int to) {}

  public boolean contains(int number) {
    return ranges.isEmpty()
        || ranges.stream().anyMatch(range -> range.from() <= number && number <= range.to());
  }

  @Override
  public String toString() {
    return ranges.stream()
        .map(
            range ->
                range.from() == range.to() ? "" + range.from() : range.from() + " to " + range.to())
        .collect(joining(", "));
  }
}
