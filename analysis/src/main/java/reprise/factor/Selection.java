package reprise.factor;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls at which a run varies an aspect. recorder/factors/aspects.h explains it.
 *
 * @param first each thread's calls are varied from this one on, counted from 0
 * @param spared are left as they are
 * @param others what varied calls get, where that is another run's
 */
public record Selection(long first, List<Place> spared, Held.@Nullable Values others) {
  public static final Selection ALL = new Selection(0, List.of(), null);

  /**
   * A call's place in the program, which is the same in every run.
   *
   * @param hash of the innermost {@code depth} frames
   * @param pythonLine a part of Python's traceback; empty for compiled code
   */
  public record Place(int depth, long hash, String pythonLine) {}

  public Selection from(long call) {
    return new Selection(call, spared, others);
  }

  public Selection sparing(List<Place> more) {
    return new Selection(first, Stream.concat(spared.stream(), more.stream()).toList(), others);
  }

  String linesFor(Aspect aspect) {
    String start = aspect + " " + first;
    return start
        + "\n"
        + spared.stream()
            .map(
                place ->
                    "%s %d %x %s\n".formatted(start, place.depth, place.hash, place.pythonLine))
            .collect(joining());
  }

  String keyOfOthers() {
    return others == null ? "" : others.run() + " " + others.variation();
  }
}
