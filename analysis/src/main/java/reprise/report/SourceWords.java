package reprise.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import reprise.source.Source;
import reprise.trace.SourceFrame;

/** Sources in plain words, for the terminal and the report alike. */
public final class SourceWords {
  private static final int MOST_FRAMES = 6;
  private static final int MOST_RANKS = 8;

  private SourceWords() {}

  /** Such as "MPI_Recv in gather (race.c:41)". */
  public static String call(Source.Call call) {
    SourceFrame frame = new SourceFrame(call.function(), call.file(), call.line(), call.offset());
    String place = frame.toString().strip();
    return call.mpiFunction() + (place.isEmpty() ? "" : " in " + place);
  }

  public static String headline(Source source) {
    return call(source.call())
        + switch (source.cause()) {
          case WILDCARD -> " takes whichever sender comes first";
          case COMPLETION_ORDER -> " goes on with whatever has completed";
          case PROGRAM -> " varies by itself, as with a clock or a random number";
        };
  }

  public static List<String> details(Source source) {
    List<String> lines = new ArrayList<>();
    Source.Example example = source.example();
    lines.add(
        "In run "
            + example.runA()
            + " rank "
            + example.rank()
            + " "
            + example.inA()
            + "; in run "
            + example.runB()
            + " it "
            + example.inB()
            + ".");
    lines.add(
        "Between two runs, "
            + Numbers.percent((double) source.varied() / (double) Math.max(1, source.calls()))
            + " of its calls differ. It accounts for "
            + Numbers.percent(source.share())
            + " of the events that differ.");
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
    if (source.completedAt() != null) {
      lines.add("Completed by " + call(source.completedAt()));
    }
    source
        .competingSends()
        .forEach(
            rival -> lines.add("Competing: " + call(rival.send()) + " on " + ranks(rival.ranks())));
    if (!source.consequences().isEmpty()) {
      lines.add(
          "Differs as a consequence: "
              + source.consequences().stream()
                  .map(consequence -> call(consequence.call()))
                  .collect(joining(", ")));
    }
    if (source.line() == 0) {
      lines.add("Compile with -g to get the line.");
    }
    return lines;
  }

  private static String ranks(List<Integer> ranks) {
    return (ranks.size() == 1 ? "rank " : "ranks ") + Numbers.firstOf(ranks, MOST_RANKS, ", ");
  }
}
