package reprise.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reprise.model.SourceFrame;
import reprise.source.Source;
import reprise.text.Numbers;

/** Sources in plain words, for the terminal and the report alike. */
public final class SourceWords {
  private static final int MOST_FRAMES = 4;
  private static final int MOST_RANKS = 8;

  private SourceWords() {}

  public static String headline(Source source) {
    return source.call().describe()
        + switch (source.cause()) {
          case WILDCARD -> " takes whichever sender comes first";
          case COMPLETION_ORDER -> " goes on with whatever has completed";
          case PROGRAM ->
              source.showsSteeringByClock()
                  ? " varies because the clock steers the program"
                  : " varies by itself, as with a clock or a random number";
          case FACTOR -> "";
          case ONE_SIDED -> " reaches bytes of a window in an order that nothing fixes";
          case VALUE -> " is where the data first differs";
          case BUFFER_REUSE -> " has its buffer changed before the send is complete";
        };
  }

  /** The sources of one line, or of one routine of a library, stand together behind the worst. */
  public static List<List<Source>> grouped(List<Source> sources) {
    Function<Source, List<Object>> routine =
        source ->
            source.entryIntoLibrary().isPresent() && !source.plainFunction().isEmpty()
                ? List.of(source.plainFunction())
                : List.of(source.call(), source.cause());
    return List.copyOf(
        sources.stream()
            .collect(Collectors.groupingBy(routine, LinkedHashMap::new, Collectors.toList()))
            .values());
  }

  /** The details of a group's first source, and then the others in a line. */
  public static List<String> details(List<Source> group) {
    List<String> lines = new ArrayList<>(details(group.get(0)));
    List<String> others =
        group.stream().map(Source::call).distinct().skip(1).map(Source.Call::describe).toList();
    if (group.size() > 1) {
      lines.add(
          "The same routine has "
              + Numbers.counted(group.size() - 1L, "more source")
              + (others.isEmpty()
                  ? ", through other callers."
                  : ": " + Numbers.firstOf(others, 3, ", ")));
    }
    return lines;
  }

  /** Such as "wildcard, forced, makes runs fail". */
  public static String label(Source source) {
    Stream<String> effect =
        Stream.ofNullable(source.effect())
            .map(
                found ->
                    switch (found) {
                      case FAILS -> "makes runs fail";
                      case CHANGES_RESULTS -> "changes the results";
                      case NONE_SEEN -> "no effect seen";
                    });
    return Stream.concat(
            Stream.of(source.cause(), source.evidence())
                .filter(word -> word != Source.Evidence.OBSERVED)
                .map(Findings::word),
            effect)
        .collect(joining(", "));
  }

  private static String example(Source source) {
    Source.Example example = source.example();
    String first = example.runA() == 0 ? "In a follow-up run" : "In run " + example.runA();
    String second =
        example.runB() > 0
            ? "; in run " + example.runB() + " it "
            : source.cause() == Source.Cause.VALUE || source.cause() == Source.Cause.PROGRAM
                ? "; in a follow-up run it "
                : ", and ";
    return first + " rank " + example.rank() + " " + example.inA() + second + example.inB() + ".";
  }

  public static List<String> details(Source source) {
    List<String> lines = new ArrayList<>();
    lines.add(example(source));
    lines.addAll(source.findings());
    if (source.calls() > 0) {
      lines.add(
          "Between two runs, "
              + Numbers.percent((double) source.varied() / (double) source.calls())
              + " of its calls differ. It accounts for "
              + Numbers.percent(source.share())
              + " of the events that differ.");
    }
    List<SourceFrame> path = source.callPath();
    if (path.size() > 1) {
      lines.add(
          "Called from "
              + path.stream()
                  .skip(1)
                  .limit(MOST_FRAMES)
                  .map(SourceFrame::toString)
                  .collect(joining(" < "))
              + (path.size() > MOST_FRAMES + 1 ? " < ..." : ""));
    }
    source
        .entryIntoLibrary()
        .ifPresent(frame -> lines.add("Your code enters " + path.get(0).module() + " at " + frame));
    if (source.completedAt() != null) {
      lines.add("Completed by " + source.completedAt().describeUnder(source));
    }
    source
        .competingSends()
        .forEach(
            rival ->
                lines.add(
                    "Competing: "
                        + rival.send().describeUnder(source)
                        + " on "
                        + ranks(rival.ranks())));
    if (!source.consequences().isEmpty()) {
      lines.add(
          "Differs as a consequence: "
              + source.consequences().stream()
                  .map(consequence -> consequence.call().describeUnder(source))
                  .collect(
                      Collectors.collectingAndThen(
                          Collectors.toList(), calls -> Numbers.firstOf(calls, 3, ", "))));
    }
    if (source.line() == 0) {
      lines.add(
          source.entryIntoLibrary().isPresent()
              ? "Install the library's debug symbols to get the line."
              : "Compile with -g to get the line.");
    }
    return lines;
  }

  private static String ranks(List<Integer> ranks) {
    return (ranks.size() == 1 ? "rank " : "ranks ") + Numbers.firstOf(ranks, MOST_RANKS, ", ");
  }
}
